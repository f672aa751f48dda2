/** Shows an element that something other than Preact fills. */
export function Adopt({ el, hidden }: { el: HTMLElement; hidden?: boolean }) {
  const place = (parent: HTMLElement | null) => {
    if (parent && el.parentNode !== parent) parent.append(el);
  };
  return <div ref={place} hidden={hidden} />;
}
