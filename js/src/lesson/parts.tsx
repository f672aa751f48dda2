// Small pieces that several pages of a lesson use.
import type { ComponentChildren } from "preact";
import type { Course } from "./course";
import type { Action, View } from "./wire";

export interface Props {
  course: Course;
  view: View;
}

export const plural = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** Rounded down, so that a score under a mark never reads as the mark. */
export const decimal = (value: number | null) =>
  value === null ? "–" : (Math.floor(value * 100 + 1e-9) / 100).toFixed(2);

export function Prose({ html }: { html: string }) {
  return <div class="aw-prose" dangerouslySetInnerHTML={{ __html: html }} />;
}

interface DoProps {
  course: Course;
  action: Action;
  primary?: boolean;
  children: ComponentChildren;
}

/** A button that asks Python for the next step. */
export function Do({ course, action, primary, children }: DoProps) {
  return (
    <button
      type="button"
      class={primary ? "aw-primary" : undefined}
      disabled={course.offline}
      onClick={() => course.act(action)}
    >
      {children}
    </button>
  );
}

export function Download({ course, primary }: { course: Course; primary?: boolean }) {
  return (
    <button
      type="button"
      class={primary ? "aw-primary" : undefined}
      onClick={() => course.download()}
    >
      Download my work
    </button>
  );
}
