import { expect, test, vi } from "vitest";
import { apply, BLANK } from "../src/editor/annotation";
import { fileName, Shelf, withDraft } from "../src/lesson/keeping";
import type { Work } from "../src/lesson/wire";

const attempt = (pair: number) => ({ pair, marks: [] });
const work = (pairs: number, id = "run"): Work => ({
  lesson: "lesson",
  id,
  title: "First: steps",
  trainee: "../受训者 1",
  attempts: Array.from({ length: pairs }, (_, k) => attempt(k)),
  drafts: [attempt(7), attempt(8)],
  handed_in: false,
});

function shelf() {
  const items: Record<string, string> = {};
  const methods = {
    getItem: (key: string) => items[key] ?? null,
    setItem: (key: string, value: string) => Object.assign(items, { [key]: value }),
  };
  vi.stubGlobal("localStorage", Object.setPrototypeOf(items, methods));
  return new Shelf();
}

test("the pair on screen replaces its own draft and comes last", () => {
  const state = apply(BLANK, { action: "", marks: [[1, null, [false, "COR", null, "manual"]]] });
  const { drafts } = withDraft(work(0), state, { pair: 7, seconds: 2 });
  expect(drafts.map(({ pair }) => pair)).toEqual([8, 7]);
  expect(drafts[1]?.marks).toEqual([[1, null, false, "COR"]]);
});

test("an old download or a lagging tab does not replace later work", () => {
  const kept = shelf();
  for (const each of [work(3), work(1), work(0, "another run")]) kept.keep(each);
  expect(kept.list("lesson")).toEqual([work(3), work(0, "another run")]);
  expect(JSON.parse(kept.best(JSON.stringify(work(1))))).toEqual(work(3));
  expect(kept.best("not JSON")).toBe("not JSON");
  expect(kept.list("another lesson")).toEqual([]);
});

test("an old download does not replace later changes to the same pairs", () => {
  const [kept, later] = [shelf(), { ...work(2), drafts: [{ ...attempt(7), seconds: 5 }] }];
  kept.keep(later);
  expect(JSON.parse(kept.best(JSON.stringify(work(2))))).toEqual(later);
  kept.keep(work(2));
  expect(JSON.parse(kept.best(JSON.stringify(later)))).toEqual(later);
});

test("a lagging tab is told that its work is not kept", () => {
  const kept = shelf();
  for (const each of [work(3), work(1)]) kept.keep(each);
  expect(kept.working).toBe(false);
});

test("a browser that refuses to store is noticed", () => {
  vi.stubGlobal("localStorage", undefined);
  const refusing = new Shelf();
  refusing.keep(work(1));
  expect([refusing.working, refusing.list("lesson")]).toEqual([false, []]);
});

test("a download's name is safe on any system", () => {
  expect(fileName(work(0))).toBe("受训者-1.First-steps.work.json");
});
