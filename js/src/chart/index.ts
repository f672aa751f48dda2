import type { RenderProps } from "@anywidget/types";
import { h } from "../shared/dom";
import { goLive } from "../shared/live";
import { followTheme } from "../shared/theme";
import type { Spec } from "../vega/colours";
import { Figure } from "./figure";
import "../shared/theme.css";

type Message = { type: "chart"; spec: Spec } | { type: "changed" | "vega" };

function render({ model, el, signal }: RenderProps): () => void {
  const root = h("div", { class: "aw-chart", style: "background: none" });
  el.append(root);
  const figure = new Figure(root, model, signal, {
    menu: true,
    onClick: (datum) => model.send({ type: "click", datum }),
  });
  model.on("msg:custom", async (message: Message) => {
    if (message.type === "changed") model.send({ type: "hello" });
    if (message.type !== "chart") return;
    goLive(root, signal); // first, since a hidden chart cannot measure its container
    await figure.show(message.spec);
  });
  model.send({ type: "hello" });
  const stopTheme = followTheme(root, (dark) => figure.setDark(dark));
  return () => {
    stopTheme();
    root.remove();
  };
}

export default { render };
