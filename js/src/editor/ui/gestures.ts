// Pointer input: presses and drags on words and on the grid.
import { type Cell, isLink } from "../annotation";
import type { Controller, Manner } from "../controller";
import { press } from "../keys";

/** A click handler that does what a key does. */
export const pressing = (c: Controller, key: string) => (event: MouseEvent) => {
  // A double click must not finish a second pair unseen.
  if (key !== "Enter" || event.detail < 2) c.act(() => press(c, key, false));
};

export function hover(c: Controller, at: Cell | null): void {
  if (c.hover === at) return;
  c.hover = at;
  c.session.changed();
}

function manner(event: PointerEvent): Manner {
  if (event.altKey) return "diagonal";
  return event.ctrlKey || event.metaKey ? "only" : event.shiftKey ? "complete" : "plain";
}

/** The word or drawn link under the pointer. It asks the page, since a touch stays with its first element. */
function cellAt(event: PointerEvent): Cell | null {
  const root = (event.currentTarget as Element).getRootNode() as Document;
  const found = root
    .elementFromPoint(event.clientX, event.clientY)
    ?.closest<HTMLElement>("[data-cell]");
  return found ? Number(found.dataset.cell) : null;
}

/** Where the press under way began, and on which pair. */
const presses = new WeakMap<Controller, { from: Cell; pair: number }>();

function begin(c: Controller, from: Cell | null, event: PointerEvent): boolean {
  if (event.button !== 0 || from === null) return false;
  presses.set(c, { from, pair: c.scene.pair });
  return true;
}

function end(c: Controller): Cell | null {
  const pressed = presses.get(c);
  presses.delete(c);
  return pressed?.pair === c.scene.pair ? pressed.from : null;
}

export function cancel(c: Controller): void {
  if (end(c) !== null) c.act(() => c.deselect());
}

/** Handlers for an element that holds words, or drawn links, marked with `data-cell`. */
export function wordGestures(c: Controller) {
  return {
    onPointerDown: (event: PointerEvent) => begin(c, cellAt(event), event),
    onPointerMove: (event: PointerEvent) => hover(c, cellAt(event)),
    onPointerLeave: () => hover(c, null),
    onPointerUp(event: PointerEvent) {
      const [from, to] = [end(c), cellAt(event)];
      if (from === null || to === null) return;
      const onBadge = (event.target as Element).matches(".aw-badge");
      if (!isLink(from) && !isLink(to)) {
        c.act(() =>
          from === to && onBadge ? c.notTranslated([to]) : c.touch(from, to, event.shiftKey),
        );
      } else if (from === to) c.act(() => c.sweep(to, to, "plain"));
    },
  };
}

/** Handlers for the grid. `locate` gives the cell at the pointer. */
export function gridGestures(c: Controller, locate: (event: PointerEvent) => Cell) {
  const handle = (handler: (event: PointerEvent, at: Cell) => void) => (event: PointerEvent) => {
    event.stopPropagation();
    c.session.clock.tick();
    handler(event, locate(event));
  };
  return {
    onPointerDown: handle((event, at) => {
      if (!begin(c, at, event)) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      if (!c.session.moving) c.anchor = c.cursor = at;
    }),
    onPointerMove: handle((_, at) => {
      if (presses.has(c) && at !== c.cursor) c.place(at);
      hover(c, at);
    }),
    onPointerUp: handle((event, at) => {
      const from = end(c);
      if (from !== null && isLink(from)) c.act(() => c.sweep(from, at, manner(event)));
    }),
    onPointerCancel: () => cancel(c),
    // A right click puts the cursor on a link without toggling it.
    onContextMenu(event: MouseEvent) {
      event.preventDefault();
      event.stopPropagation();
      c.act(() => c.reveal(locate(event as PointerEvent)));
    },
  };
}
