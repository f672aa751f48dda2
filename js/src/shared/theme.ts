function hostIsDark(): boolean {
  const { body, documentElement: root } = document;
  const jupyter = body.dataset.jpThemeLight;
  if (jupyter) return jupyter === "false";
  // marimo, Voilà and VS Code each say it with a class.
  return /(^|[\s-])dark($|[\s-])/.test(`${body.className} ${root.className}`);
}

/**
 * Gives `el` the shared look, and keeps its `data-theme` in step with the host's light or dark theme.
 * Calls `onChange` now and at each change. Returns the function that stops it.
 */
export function followTheme(el: HTMLElement, onChange?: (dark: boolean) => void): () => void {
  const update = () => {
    const theme = hostIsDark() ? "dark" : "light";
    if (el.dataset.theme === theme) return;
    el.dataset.theme = theme;
    onChange?.(theme === "dark");
  };
  el.classList.add("aw", "mathjax_ignore", "tex2jax_ignore"); // two dollar signs in a text are no formula
  delete el.dataset.theme;
  update();
  const observer = new MutationObserver(update);
  for (const node of [document.body, document.documentElement]) {
    observer.observe(node, { attributeFilter: ["class", "data-jp-theme-light"] });
  }
  return () => observer.disconnect();
}
