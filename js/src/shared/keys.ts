const SUPPRESS = "data-lm-suppress-shortcuts";

/** Shift+Enter, Ctrl+Enter and Ctrl+S, which run and save the notebook from anywhere in it. */
function isHosts({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const command = ctrlKey || metaKey;
  return key === "Enter" ? shiftKey || command : command && key.toLowerCase() === "s";
}

/**
 * Keeps the keys pressed inside `el` from commanding the notebook, but for those that `passes` lets through.
 *
 * The notebook's shortcuts match any focused element, so the attribute that stops them must be on that very
 * element. Notebook 7 looks for it before any listener inside the document runs.
 */
export function keepKeys(el: HTMLElement, signal: AbortSignal, passes = isHosts): void {
  const mark = (event: KeyboardEvent) => {
    const [target] = event.composedPath();
    if (target instanceof Element && el.contains(target))
      target.toggleAttribute(SUPPRESS, !passes(event));
  };
  window.addEventListener("keydown", mark, { capture: true, signal });
}
