import type { AnyModel } from "@anywidget/types";
import type { Item, View } from "vega";
import type { Result } from "vega-embed";
import type { Spec } from "../vega/colours";
import { loadLibrary } from "./library";
import "./figure.css";

export type Datum = Record<string, unknown>;

interface Options {
  /** Offer to save the chart as a picture. */
  menu?: boolean;
  onClick?: (datum: Datum) => void;
  /** Called with each new view: there is one for each specification and theme. */
  onView?: (view: View) => void;
}

/** The row of data behind a mark. An axis or a legend has none. */
function datumOf(item: Item | null | undefined): Datum | undefined {
  const mark = item?.mark as { role?: string } | undefined;
  return mark?.role === "mark" ? JSON.parse(JSON.stringify(item?.datum ?? {})) : undefined;
}

/** A chart in an element, drawn again when its specification or the theme changes. */
export class Figure {
  #spec?: Spec;
  #dark = false;
  #result?: Result;
  #queue = Promise.resolve();
  #latest = 0;

  constructor(
    readonly el: HTMLElement,
    private readonly model: AnyModel,
    private readonly signal: AbortSignal,
    private readonly options: Options = {},
  ) {
    el.classList.add("aw-figure-host");
    signal.addEventListener("abort", () => this.#clear(), { once: true });
  }

  get view(): View | undefined {
    return this.#result?.view;
  }

  /** Resolves when the chart is drawn, or has shown why it cannot be. */
  show(spec: Spec | undefined, dark = this.#dark): Promise<void> {
    [this.#spec, this.#dark] = [spec, dark];
    const turn = ++this.#latest;
    this.#queue = this.#queue.then(async () => {
      try {
        if (spec && turn === this.#latest) await this.#draw(spec);
      } catch (error) {
        if (!this.signal.aborted) this.el.textContent = `The chart cannot be drawn: ${error}`;
      }
    });
    return this.#queue;
  }

  setDark(dark: boolean): void {
    void this.show(this.#spec, dark);
  }

  async #draw(spec: Spec): Promise<void> {
    const library = await loadLibrary(this.model, this.signal);
    const target = document.createElement("div");
    this.#clear();
    this.el.replaceChildren(target);
    const clear = { ...spec, background: spec.background ?? "transparent" };
    this.#result = await library.draw(target, clear, this.#dark, this.options.menu ?? false);
    if (this.signal.aborted) return this.#clear();
    this.#result.view.addEventListener("click", (event, item) => {
      const datum = datumOf(item);
      if (!datum) return;
      target.querySelector(".aw-clicked")?.classList.remove("aw-clicked");
      if (event.target instanceof SVGPathElement) event.target.classList.add("aw-clicked");
      this.options.onClick?.(datum);
    });
    this.el.style.setProperty(
      "--aw-chart-width",
      `${target.querySelector("svg.marks")?.getAttribute("width") ?? 0}px`,
    );
    this.options.onView?.(this.#result.view);
  }

  #clear(): void {
    this.#result?.finalize();
    this.#result = undefined;
    document.getElementById("vg-tooltip-element")?.classList.remove("visible");
  }
}
