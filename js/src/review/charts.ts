import type { AnyModel } from "@anywidget/types";
import type { View } from "vega";
import { Figure } from "../chart/figure";
import { h } from "../shared/dom";
import type { Spec } from "../vega/colours";
import { choice, touched } from "./axis";
import type { Panel, Send } from "./wire";

/** A chart that is compiled once, and then takes only the rows that change. */
export class LiveChart {
  readonly el = h("div", { class: "aw-live-chart" });
  readonly figure: Figure;
  #key?: string;
  #rows: object[] = [];
  #signals: Record<string, number> = {};
  /** The view's own copy of each row that it holds, by the row's JSON. */
  #held = new Map<string, object>();
  #running = Promise.resolve();

  constructor(
    model: AnyModel,
    signal: AbortSignal,
    private readonly send: Send,
  ) {
    const host = this.el.appendChild(h("div"));
    this.figure = new Figure(host, model, signal, {
      onView: () => {
        this.#held.clear();
        this.#flush();
      },
    });
  }

  /** Shows these rows in the chart that Python knows by `key`. */
  update(key: string, rows: object[], signals: Record<string, number>): void {
    [this.#rows, this.#signals] = [rows, signals];
    if (key !== this.#key) this.send({ type: "spec", key });
    this.#key = key;
    this.#flush();
  }

  receive(key: string, spec: Spec): void {
    if (key === this.#key) void this.figure.show(spec);
  }

  #flush(): void {
    // A view takes no changes while it runs.
    this.#running = this.#running.then(() => this.figure.view && this.#run(this.figure.view));
  }

  async #run(view: View): Promise<void> {
    const wanted = new Map(this.#rows.map((row) => [JSON.stringify(row), row]));
    const changes = view.changeset();
    for (const [key, row] of this.#held) {
      if (wanted.delete(key)) continue;
      changes.remove(row);
      this.#held.delete(key);
    }
    for (const [key, row] of wanted) {
      const copy = { ...row };
      changes.insert(copy);
      this.#held.set(key, copy);
    }
    for (const [name, value] of Object.entries(this.#signals)) view.signal(name, value);
    await view.change("marks", changes).resize().runAsync();
    this.el.dispatchEvent(new CustomEvent("aw-drawn", { bubbles: true, composed: true }));
  }
}

type Axis = Pick<Panel, "rows" | "span">;

/** Lets a click or a drag anywhere in the charts choose pairs, with a band across all their panels. */
export function listenForChoice(chart: LiveChart, axis: () => Axis, send: Send): void {
  const { el } = chart;
  const band = el.appendChild(h("div", { class: "aw-band", hidden: true }));
  let drag: { plot: DOMRect; from: number } | undefined;
  const along = (plot: DOMRect, event: PointerEvent) =>
    ((event.clientX - plot.left) / plot.width) * axis().span;
  const end = () => {
    drag = undefined;
    band.hidden = true;
  };

  el.addEventListener("pointerdown", (event) => {
    const plot = el.querySelector(".role-scope > g > .background")?.getBoundingClientRect();
    if (event.button !== 0 || !plot || along(plot, event) < 0) return;
    drag = { plot, from: along(plot, event) };
    el.setPointerCapture(event.pointerId);
  });
  el.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const chosen = touched(axis().rows, drag.from, along(drag.plot, event));
    const [start, stop] = [chosen[0]?.start ?? 0, chosen.at(-1)?.stop ?? 0];
    const pixels = drag.plot.width / axis().span;
    band.style.left = `${drag.plot.left - el.getBoundingClientRect().left + start * pixels}px`;
    band.style.width = `${(stop - start) * pixels}px`;
    band.hidden = false;
  });
  el.addEventListener("pointerup", (event) => {
    if (!drag) return;
    // A hand that slips by a pixel or two still meant a click.
    const to = along(drag.plot, event);
    const slipped = (Math.abs(to - drag.from) / axis().span) * drag.plot.width < 4;
    const beyond = Math.min(to, drag.from) > (axis().rows.at(-1)?.stop ?? 0);
    const request = choice(touched(axis().rows, drag.from, slipped ? drag.from : to));
    end();
    if (request && !beyond) send(request);
  });
  el.addEventListener("pointercancel", end);
}
