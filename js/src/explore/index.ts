import type { InitializeProps, RenderProps } from "@anywidget/types";
import { createElement, render as paint } from "preact";
import { Figure } from "../chart/figure";
import { h } from "../shared/dom";
import { keepKeys } from "../shared/keys";
import { surviveSlowStart } from "../shared/slow-start";
import { followTheme } from "../shared/theme";
import { Screen } from "./screen";
import type { Incoming, Send } from "./wire";
import "../shared/theme.css";
import "./explore.css";

function render({ model, el, host, signal }: RenderProps): () => void {
  const send: Send = (request) => model.send(request);
  const root = el.appendChild(h("div", { class: "aw-explore" }));
  keepKeys(root, signal);
  const [chart, editor] = [h("div"), h("div")];
  const figure = new Figure(chart, model, signal, {
    menu: true,
    onClick: (datum) => send({ type: "click", datum }),
  });

  let shown: AbortController | undefined;
  async function showEditor(): Promise<void> {
    shown?.abort();
    shown = new AbortController();
    const until = AbortSignal.any([signal, shown.signal]);
    const child = await host.getWidget(model.get("editor"));
    if (until.aborted) return;
    const place = h("div");
    editor.replaceChildren(place);
    await child.render({ el: place, signal: until });
  }

  model.on("change:editor", showEditor);
  model.on("msg:custom", (message: Incoming) => {
    if (message.type === "changed") send({ type: "hello" });
    if (message.type === "spec" && !figure.view) void figure.show(message.spec);
    if (message.type !== "state") return;
    root.classList.add("aw-live");
    paint(createElement(Screen, { state: message, send, chart, editor }), root);
    if (shown) return;
    if (message.has_chart) send({ type: "spec" });
    void showEditor();
  });
  send({ type: "hello" });
  const stopTheme = followTheme(root, (dark) => figure.setDark(dark));
  return () => {
    stopTheme();
    paint(null, root);
  };
}

export default { initialize: ({ model }: InitializeProps) => surviveSlowStart(model), render };
