import type { AnyModel } from "@anywidget/types";
import { importScript } from "../shared/script";
import type { Library } from "../vega";

/** How long to wait for a request: its kernel may be gone, or its answer lost. */
const PATIENCE_MS = 5000;

/** The page's one copy of Vega, asked of this widget's kernel if no other widget is fetching it. */
export async function loadLibrary(model: AnyModel, signal: AbortSignal): Promise<Library> {
  const listen = (message: { type: string }, [script]: DataView[]) => {
    if (message.type === "vega" && script && !globalThis.alignwidgetVega)
      void importScript(script as BlobPart);
  };
  model.on("msg:custom", listen);
  try {
    let patience = PATIENCE_MS;
    while (!globalThis.alignwidgetVega) {
      signal.throwIfAborted();
      if (Date.now() - (globalThis.alignwidgetVegaAskedAt ?? 0) > patience) {
        patience *= 3; // a kernel that is only busy will answer every one
        globalThis.alignwidgetVegaAskedAt = Date.now();
        model.send({ type: "vega" });
      }
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    return globalThis.alignwidgetVega;
  } finally {
    model.off("msg:custom", listen);
  }
}
