// The one selection that all three views share, and what each action of the user does with it.
import {
  type Annotation,
  type Cell,
  cell,
  column,
  groupOf,
  isLink,
  isSource,
  type Marks,
  NONE,
  product,
  row,
  sourceOf,
  targetOf,
  tokensOf,
  unreviewed,
} from "./annotation";
import * as commands from "./commands";
import { isSuggestion, overlay, type Spot, type TokenState, tokenStates } from "./overlay";
import { block, diagonal, following, likelyCell } from "./selection";
import type { Session } from "./session";
import type { Scene } from "./wire";

export type Side = "source" | "target";
export type View = "matrix" | "lines" | "text";
export type Panel = "help" | "list" | "comment" | "pin" | "source-tag" | "target-tag" | "type";
export type Manner = commands.Manner | "diagonal";

export interface Options {
  /** Hide the pair list, navigation, reject, flag, pin, the threshold and the save state. */
  bare?: boolean;
  /** Called in the place of "done and next", once no token stands in the way. */
  onDone?: () => void;
  /** The label of the done button. */
  doneLabel?: string;
}

const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

export class Controller {
  cursor: Cell = cell(0, 0);
  /** The other corner of the selected block. */
  anchor: Cell | null = null;
  /** The link or token under the pointer. */
  hover: Cell | null = null;
  /** Tokens picked for a group. */
  picked = new Set<Cell>();
  /** Links that the last edit added to complete a group. */
  completed = new Set<Cell>();
  /** Whether "done" has pointed out the unreviewed tokens. */
  warned = false;
  view: View = "matrix";
  panel: Panel | null = null;
  /** The side of a cell in pixels; "auto" fits as far as labels stay legible. */
  zoom: number | "auto" | "fit" = "auto";
  /** The side that the matrix last drew. */
  cellSize = 24;
  /** Counts the moves that should scroll the cursor into view. */
  moves = 0;

  private shown = "";
  private focused = -1;
  private visited: Cell | null = null;
  private cache?: {
    scene: Scene;
    state: Annotation;
    spots: Map<Cell, Spot>;
    tokens: Map<Cell, TokenState>;
  };

  constructor(
    readonly session: Session,
    readonly options: Options = {},
  ) {}

  get scene(): Scene {
    if (!this.session.scene) throw new Error("no pair is open yet");
    return this.session.scene;
  }

  get marks(): Marks {
    return this.session.state.marks;
  }

  /** Whether there are other pairs to go to. */
  get roams(): boolean {
    return !this.scene.standalone && !this.options.bare;
  }

  get drawn() {
    const { scene, session } = this;
    if (this.cache?.scene !== scene || this.cache.state !== session.state) {
      const spots = overlay(scene, session.state);
      this.cache = {
        scene,
        state: session.state,
        spots,
        tokens: tokenStates(session.state, spots),
      };
    }
    return this.cache;
  }

  get unreviewed(): Cell[] {
    return unreviewed(this.marks, this.scene.source.length, this.scene.target.length);
  }

  /** Catches up with a new scene. */
  follow(): void {
    const { key, pair, focus, disputes } = this.scene;
    if (this.shown !== `${key} ${pair}`) {
      this.shown = `${key} ${pair}`;
      this.deselect();
      this.hover = this.visited = null;
      this.warned = false;
      this.completed = new Set();
      if (this.panel !== "list" && this.panel !== "help") this.panel = null;
      this.place(cell(disputes[0]?.[0] ?? 0, disputes[0]?.[1] ?? 0));
    }
    if (focus && focus.serial !== this.focused) {
      this.focused = focus.serial;
      this.reveal(cell(...focus.cell));
    }
  }

  private get context(): commands.Context {
    const { scheme, proposed, suggestions } = this.scene;
    const offered = new Map<Cell, number | null>(proposed?.map(([i, j]) => [cell(i, j), null]));
    for (const [i, j, p] of suggestions) offered.set(cell(i, j), p);
    return { scheme, offered };
  }

  private exists(c: Cell): boolean {
    return row(c) < this.scene.source.length && column(c) < this.scene.target.length;
  }

  say(notice: string): void {
    this.session.notice = notice;
  }

  place(c: Cell): void {
    const clamp = (k: number, size: number) => Math.max(0, Math.min(k, size - 1));
    this.cursor = cell(
      clamp(row(c), this.scene.source.length),
      clamp(column(c), this.scene.target.length),
    );
    this.moves++;
  }

  move(down: number, right: number, extend = false): void {
    this.anchor = extend ? (this.anchor ?? this.cursor) : null;
    const within = (k: number, size: number) => Math.max(0, Math.min(k, size));
    const { source, target } = this.scene;
    this.place(
      cell(
        within(row(this.cursor) + down, source.length),
        within(column(this.cursor) + right, target.length),
      ),
    );
  }

  /** Puts the cursor on a link, or in the row or column of a token. */
  reveal(c: Cell): void {
    const { source, target } = this.scene;
    const links = [...this.marks.keys()].filter(isLink);
    const likely = [...links, ...this.suggestions()];
    this.anchor = null;
    this.place(isLink(c) ? c : likelyCell(c, links, likely, source.length, target.length));
  }

  /** Returns whether anything was selected. */
  deselect(): boolean {
    const any = this.anchor !== null || this.picked.size > 0;
    this.anchor = null;
    this.picked = new Set();
    return any;
  }

  /** The selected links: among picked tokens, or in the block, or at the cursor. */
  get selected(): Cell[] {
    const cells = block(this.anchor ?? this.cursor, this.cursor);
    if (!this.picked.size) return cells.filter((c) => this.exists(c));
    const sides = new Set([...this.picked].map(isSource));
    const missing = cells.flatMap(tokensOf).filter((token) => !sides.has(isSource(token)));
    return product(new Set([...this.picked, ...missing])).filter((c) => this.exists(c));
  }

  /** The selected tokens of one side. */
  tokens(side: Side): Cell[] {
    const picked = [...this.picked].filter((token) => isSource(token) === (side === "source"));
    const under = block(this.anchor ?? this.cursor, this.cursor).map(
      side === "source" ? sourceOf : targetOf,
    );
    return picked.length ? picked : [...new Set(under)].filter((token) => this.exists(token));
  }

  /** The tokens to light up: the group under the pointer or the cursor. */
  get lit(): Set<Cell> {
    const at = this.hover ?? this.cursor;
    return isLink(at) && !this.marks.has(at)
      ? new Set(tokensOf(at))
      : groupOf(this.marks, [at]).tokens;
  }

  edit(action: string, change: Partial<Annotation>): void {
    this.completed = new Set();
    if (this.scene.locked) this.say("This pair cannot be edited.");
    else this.session.edit(action, change);
  }

  private setMarks(action: string, marks: Marks, asked?: Cell[]): void {
    const before = this.marks;
    this.deselect();
    this.edit(action, { marks });
    if (!asked) return;
    const own = new Set(asked);
    this.completed = new Set([...this.marks.keys()].filter((c) => !before.has(c) && !own.has(c)));
    const dropped = [...before.keys()].filter(
      (c) => isLink(c) && !this.marks.has(c) && !own.has(c),
    );
    if (this.completed.size)
      this.say(`Added ${count(this.completed.size, "link")} to complete the group.`);
    else if (dropped.length)
      this.say(`Also removed ${count(dropped.length, "link")} of these words.`);
  }

  toggle(manner: Manner = "plain", cells = this.selected): void {
    if (manner === "diagonal") {
      this.toggle(
        "plain",
        diagonal(this.anchor ?? this.cursor, this.cursor).filter((c) => this.exists(c)),
      );
      return;
    }
    const removing = manner === "plain" && cells.every((c) => this.marks.has(c));
    const marks = commands.toggle(this.marks, cells, this.context, manner);
    this.setMarks(removing ? "unlink" : "link", marks, cells);
  }

  /** A click in the matrix, or a drag from one cell to another. */
  sweep(from: Cell, to: Cell, manner: Manner): void {
    this.deselect();
    this.anchor = from;
    this.cursor = to;
    this.toggle(manner);
  }

  pick(token: Cell): void {
    if (this.exists(token) && !this.picked.delete(token)) this.picked.add(token);
  }

  /** A click on a word, or a drag from one to another. It links once both sides have words, unless `hold`. */
  touch(from: Cell, to: Cell, hold: boolean): void {
    if (from === to) this.pick(to);
    else if (isSource(from) !== isSource(to)) this.picked.add(from).add(to);
    else for (const token of block(from, to)) this.picked.add(token);
    const cells = product(this.picked);
    const last = cells.at(-1);
    this.reveal(last ?? to);
    if (last !== undefined && !hold) this.toggle("plain", cells);
  }

  remove(): void {
    const cells = this.selected;
    this.setMarks("unlink", commands.unlink(this.marks, cells, this.context), cells);
  }

  private suggestions(): Cell[] {
    return [...this.drawn.spots.values()]
      .filter(isSuggestion)
      .sort((a, b) => (b.probability ?? 0) - (a.probability ?? 0))
      .map((spot) => spot.cell);
  }

  /** Says yes or no to the dispute, suggestion or prealigned link at the cursor, and goes to the next. */
  settle(yes: boolean): void {
    const at = this.cursor;
    const nearby = this.suggestions().find((c) => row(c) === row(at) || column(c) === column(at));
    const spot = this.drawn.spots.get(at);
    const here = spot && (spot.linked || spot.votes || spot.change || isSuggestion(spot));
    const chosen = here ? at : nearby;
    if (!yes) this.remove();
    else if (chosen === undefined) this.say("There is nothing here to accept.");
    else if (this.marks.has(chosen))
      this.setMarks("confirm", commands.relabel(this.marks, [chosen], this.context));
    else this.setMarks("accept", commands.link(this.marks, [chosen], this.context), [chosen]);
    const later = this.toCheck().filter((c) => c > at);
    if (later.length) this.place(Math.min(...later));
    else if (this.scene.disputes.length)
      this.say("That was the last dispute. Enter marks the pair done.");
  }

  private toCheck(): Cell[] {
    const waiting = (spot: Spot) =>
      this.scene.annotators.length
        ? spot.votes
        : spot.change === "unconfirmed" || isSuggestion(spot);
    return [...this.drawn.spots.values()].filter(waiting).map((spot) => spot.cell);
  }

  nextToCheck(step: 1 | -1): void {
    const next = following(this.toCheck(), (c) => c, this.cursor, step);
    if (next === undefined) this.say("Nothing is left to check.");
    else this.reveal(next);
  }

  nextUnreviewed(step: 1 | -1): void {
    const rank = (token: Cell) =>
      isSource(token) ? row(token) : this.scene.source.length + column(token);
    const next = following(
      this.unreviewed,
      rank,
      this.visited === null ? NONE : rank(this.visited),
      step,
    );
    if (next === undefined) {
      this.say("Every word is reviewed.");
      return;
    }
    this.visited = next;
    this.reveal(next);
    const word = isSource(next) ? this.scene.source[row(next)] : this.scene.target[column(next)];
    this.say(`Unreviewed ${isSource(next) ? "source" : "target"} word: \u2068${word}\u2069`);
  }

  notTranslated(tokens: Cell[]): void {
    this.setMarks("not translated", commands.toggleNotTranslated(this.marks, tokens, this.context));
  }

  markEmptyCategories(): void {
    const waiting = new Set(this.unreviewed);
    this.notTranslated(
      this.scene.empty.map((c) => cell(...c)).filter((token) => waiting.has(token)),
    );
  }

  togglePossible(): void {
    if (!this.scene.scheme.possible) {
      this.say("This project's scheme has no possible links.");
      return;
    }
    const { selected, context } = this;
    const present = selected.filter((c) => this.marks.has(c));
    const marks = present.length ? this.marks : commands.link(this.marks, selected, context);
    const possible = !present.length || !present.every((c) => marks.get(c)?.possible);
    this.setMarks(
      possible ? "possible" : "sure",
      commands.relabel(marks, selected, context, { possible }),
    );
  }

  /** What a link type would go on: the selected links, or else the selected words' not-translated marks. */
  get typed(): Cell[] {
    const marked = (cells: Cell[]) => cells.filter((c) => this.marks.has(c));
    const links = marked(this.selected);
    if (links.length) return links;
    return marked(
      this.picked.size ? [...this.picked] : [...this.tokens("source"), ...this.tokens("target")],
    );
  }

  setType(type: string | null): void {
    if (!this.typed.length) this.say("Put the cursor on a link to give it a type.");
    else this.setMarks("type", commands.relabel(this.marks, this.typed, this.context, { type }));
  }

  setTag(side: Side, tag: string | null): void {
    const tags = new Map(this.session.state.tags);
    for (const token of this.tokens(side)) {
      if (tag) tags.set(token, tag);
      else tags.delete(token);
    }
    this.deselect();
    this.edit("tag", { tags });
  }

  clearPrealignment(): void {
    this.setMarks("clear prealignment", commands.clearPrealignment(this.marks));
  }

  toggleRejected(): void {
    const rejected = this.session.state.status === "rejected";
    this.edit(rejected ? "reopen" : "reject", { status: rejected ? "started" : "rejected" });
  }

  /** Confirms the pair and opens the next. With `finish`, unreviewed words become not translated. */
  done(finish = false): void {
    const { scheme, locked } = this.scene;
    const { status } = this.session.state;
    const left = locked || status === "rejected" ? [] : this.unreviewed;
    if (left.length && !finish && (scheme.complete || (!this.warned && status !== "done"))) {
      this.warned = true;
      this.reveal(left[0] ?? this.cursor);
      const otherwise = scheme.complete ? "" : "; Enter again leaves them";
      this.say(
        `${count(left.length, "word")} still unreviewed. F marks the rest as not translated${otherwise}.`,
      );
      return;
    }
    const marks = finish
      ? commands.toggleNotTranslated(this.marks, left, this.context)
      : this.marks;
    if (this.options.onDone) {
      if (!locked) this.setMarks("not translated", marks);
      this.options.onDone();
      return;
    }
    if (!locked && status !== "rejected") {
      this.edit("done", {
        marks: commands.relabel(marks, [...marks.keys()], this.context),
        status: "done",
      });
    }
    this.warned = false;
    if (this.roams)
      this.session.ask({ op: "open", to: locked || status === "done" ? "next" : "unfinished" });
  }
}
