// The module that anywidget imports anew for every widget. A browser never frees a module, so this one is
// small, and each screen's own script is imported once for the page.
import type { AnyWidget, Render } from "@anywidget/types";
import { importScript } from "../shared/script";
import { surviveSlowStart } from "../shared/slow-start";

declare global {
  /**
   * By the script's text, since two kernels may run two versions. An object and not a Map: equal property
   * names share their memory, and JupyterLab keeps the traits of a closed widget.
   */
  var alignwidgetScreens: Record<string, Promise<{ default: AnyWidget }>> | undefined;
}

async function screenOf(script: string) {
  globalThis.alignwidgetScreens ??= {};
  globalThis.alignwidgetScreens[script] ??= importScript(script);
  const screen = (await globalThis.alignwidgetScreens[script]).default;
  return typeof screen === "function" ? screen() : screen;
}

const widget: AnyWidget = () => {
  let render: Render | undefined;
  return {
    async initialize(props) {
      const { model, signal } = props;
      const screen = await screenOf(model.get("_script"));
      surviveSlowStart(model);
      render = screen.render;
      signal.addEventListener("abort", () => model.off("msg:custom"));
      return screen.initialize?.(props);
    },
    render: (props) => render?.(props),
  };
};

export default widget;
