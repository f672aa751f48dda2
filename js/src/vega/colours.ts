export interface Spec {
  usermeta?: { dark_colours?: Record<string, string> };
  [key: string]: unknown;
}

/** Where a specification holds the user's data or words, which may look like a colour. */
const CONTENT = new Set(["datasets", "values", "params", "domain", "datum", "sort", "usermeta"]);

/** A copy for a dark page, with each colour of the light theme swapped for its dark one. */
export function darkened(spec: Spec): Spec {
  const swaps = new Map(Object.entries(spec.usermeta?.dark_colours ?? {}));
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return swaps.get(value) ?? value;
    if (Array.isArray(value)) return value.map(visit);
    if (value === null || typeof value !== "object") return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, part]) => [key, CONTENT.has(key) ? part : visit(part)]),
    );
  };
  return visit(spec) as Spec;
}
