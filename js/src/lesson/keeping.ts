// A trainee's work in the browser: brought up to date, stored, and named for download.

import { type Annotation, toWire } from "../editor/annotation";
import { withStorage } from "../shared/storage";
import type { Attempt, Work } from "./wire";

const PREFIX = "alignwidget/lesson/";

/** The work with the open pair as it is on screen, which Python may not have heard of. */
export function withDraft(
  work: Work,
  state: Annotation,
  about: Pick<Attempt, "pair" | "seconds" | "review">,
): Work {
  const draft: Attempt = {
    ...about,
    marks: [...state.marks].map(([c, mark]) => [...toWire(c), mark.possible, mark.type]),
    tags: [...state.tags].map(([c, tag]) => [...toWire(c), tag]),
    comment: state.comment,
  };
  return { ...work, drafts: [...work.drafts.filter(({ pair }) => pair !== about.pair), draft] };
}

export const submitted = (work: Work) => new Set(work.attempts.map(({ pair }) => pair)).size;

const reach = (work: Work) => work.attempts.length + Number(work.handed_in);

const seconds = ({ attempts, drafts }: Work) =>
  [...attempts, ...drafts].reduce((sum, each) => sum + (each.seconds ?? 0), 0);

/** The same for two copies of a run that differ only in time spent. */
export const answers = (work: Work) =>
  JSON.stringify(work, (key, value) => (key === "seconds" ? undefined : value));

export function fileName({ trainee, title }: Work): string {
  const plain = (text: string) =>
    [...(text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["lesson"]).join("-")].slice(0, 36).join("");
  return `${plain(trainee)}.${plain(title)}.work.json`;
}

/** The runs through lessons that this browser holds. Several people may share it. */
export class Shelf {
  /** False while the browser refuses to store, or another tab has taken the run further. */
  working = true;

  private key = ({ lesson, id }: Work) => `${PREFIX}${lesson}/${id}`;

  private read(key: string): Work | undefined {
    return withStorage((s) => {
      const work: Work = JSON.parse(s.getItem(key) ?? "");
      return submitted(work) >= 0 ? work : undefined;
    });
  }

  list(lesson: string): Work[] {
    const keys = withStorage((s) => Object.keys(s)) ?? [];
    return keys
      .filter((key) => key.startsWith(`${PREFIX}${lesson}/`))
      .flatMap((key) => this.read(key) ?? []);
  }

  /** The text to resume from: that of an uploaded file, unless this browser has a later copy. */
  best(text: string): string {
    const later = withStorage(() => {
      const work: Work = JSON.parse(text);
      const stored = this.read(this.key(work));
      // Drafts and changed answers to a test add time, but no attempt.
      const lead = stored ? reach(stored) - reach(work) || seconds(stored) - seconds(work) : 0;
      return lead > 0 ? JSON.stringify(stored) : undefined;
    });
    return later ?? text; // Python judges whether it is sound
  }

  keep(work: Work): void {
    const store = (s: Storage) => {
      const stored = this.read(this.key(work));
      if (stored && reach(stored) > reach(work)) return false;
      s.setItem(this.key(work), JSON.stringify(work));
      return true;
    };
    this.working = withStorage(store) ?? false;
  }

  forget(work: Work): void {
    withStorage((s) => s.removeItem(this.key(work)));
  }
}
