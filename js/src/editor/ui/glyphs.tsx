// The shape of each kind of link, in a cell of side 1. Colour is never the only cue.
import type { Spot } from "../overlay";

const circle = (r: number) =>
  `M${0.5 - r} .5a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const square = (r: number) => `M${0.5 - r} ${0.5 - r}h${2 * r}v${2 * r}h${-2 * r}z`;
const half = (r: number) => `M${0.5 + r} ${0.5 - r}v${2 * r}h${-2 * r}z`;
const cross = (r: number) =>
  `M${0.5 - r} ${0.5 - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`;
const diamond = (r: number) => `M.5 ${0.5 - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`;

export type Look = Pick<Spot, "shape"> &
  Partial<Pick<Spot, "change" | "possible" | "type">> & { votes?: string | null };

/** The paths of a glyph, back to front, each with its class. */
function paths({ shape, change, possible, votes }: Look): [string, string][] {
  const found: [string, string][] = [];
  const ringed = change === "unconfirmed";
  const r = ringed ? 0.17 : 0.36;
  if (votes) found.push(["aw-g-disputed", square(0.43)]);
  if (ringed) found.push(["aw-g-ring", circle(0.38)]);
  if (change === "removed") found.push(["aw-g-removed", `${circle(0.36)}M.25 .75L.75 .25`]);
  if (shape === "link" && ringed) found.push(["aw-g-dot", possible ? half(r) : circle(0.19)]);
  else if (shape === "link" || shape === "right") {
    if (possible) found.push(["aw-g-outline", square(r - 0.03)]);
    found.push(["aw-g-link", possible ? half(r) : square(r)]);
  }
  if (shape === "wrong")
    found.push([possible ? "aw-g-wrong aw-g-thin" : "aw-g-wrong", cross(ringed ? 0.16 : 0.27)]);
  if (shape === "missed") found.push(["aw-g-missed", diamond(0.32)]);
  if (shape === "allowed") found.push(["aw-g-allowed", diamond(0.13)]);
  if (shape === "suggested") found.push(["aw-g-suggested", circle(0.26)]);
  if (change === "added")
    found.push(["aw-g-badge", circle(0.19)], ["aw-g-plus", "M.38 .5h.24M.5 .38v.24"]);
  return found;
}

export function Glyph({ look }: { look: Look }) {
  const letters = look.votes ?? look.type?.slice(0, 3);
  const onFill =
    (look.shape === "link" || look.shape === "right") &&
    look.change !== "unconfirmed" &&
    !look.possible;
  return (
    <>
      {paths(look).map(([name, d]) => (
        <path
          key={name}
          class={name}
          d={d}
          transform={/badge|plus/.test(name) ? "translate(.3 -.3)" : undefined}
        />
      ))}
      {letters && (
        <text
          class={onFill ? "aw-g-text aw-g-inverse" : "aw-g-text"}
          transform={`translate(.5 .5) scale(${letters.length > 2 ? 0.031 : 0.046})`}
        >
          {letters}
        </text>
      )}
    </>
  );
}
