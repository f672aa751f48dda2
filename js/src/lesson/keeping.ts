// A trainee's work in the browser: brought up to date, stored, and named for download.

import { type Annotation, toWire } from "../editor/annotation";
import { withStorage } from "../shared/storage";
import type { Attempt, Work } from "./wire";

const PREFIX = "alignwidget/lesson/";

/** The work with the open pair as it is on screen, which Python may not have heard of. */
export function withDraft(
  work: Work,
  state: Annotation,
  about: Pick<Attempt, "pair" | "seconds" | "review">,
): Work {
  const draft: Attempt = {
    ...about,
    marks: [...state.marks].map(([c, mark]) => [...toWire(c), mark.possible, mark.type]),
    tags: [...state.tags].map(([c, tag]) => [...toWire(c), tag]),
    comment: state.comment,
  };
  return { ...work, drafts: [...work.drafts.filter(({ pair }) => pair !== about.pair), draft] };
}

export const submitted = (work: Work) => new Set(work.attempts.map(({ pair }) => pair)).size;

const reach = (work: Work) => work.attempts.length + Number(work.handed_in);

export function fileName({ trainee, title }: Work): string {
  const plain = (text: string) =>
    [...(text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["lesson"]).join("-")].slice(0, 36).join("");
  return `${plain(trainee)}.${plain(title)}.work.json`;
}

/** The runs through lessons that this browser holds. Several people may share it. */
export class Shelf {
  /** False while the browser refuses to store. */
  working = true;

  private key = ({ lesson, id }: Work) => `${PREFIX}${lesson}/${id}`;

  private read(key: string): Work | undefined {
    return withStorage((s) => {
      const work: Work = JSON.parse(s.getItem(key) ?? "");
      return submitted(work) >= 0 ? work : undefined;
    });
  }

  list(lesson: string): Work[] {
    const keys = withStorage((s) => Object.keys(s)) ?? [];
    return keys
      .filter((key) => key.startsWith(`${PREFIX}${lesson}/`))
      .flatMap((key) => this.read(key) ?? []);
  }

  /** This run as it is stored, if that is further along: another tab, or an old download, lags. */
  further(work: Work): Work | undefined {
    const stored = this.read(this.key(work));
    return stored && reach(stored) > reach(work) ? stored : undefined;
  }

  /** The text to resume from, given that of an uploaded file. Python judges whether it is sound. */
  best(text: string): string {
    const stored = withStorage(() => this.further(JSON.parse(text)));
    return stored ? JSON.stringify(stored) : text;
  }

  keep(work: Work): void {
    if (this.further(work)) return;
    const store = (s: Storage) => {
      s.setItem(this.key(work), JSON.stringify(work));
      return true;
    };
    this.working = withStorage(store) ?? false;
  }

  forget(work: Work): void {
    withStorage((s) => s.removeItem(this.key(work)));
  }
}
