"""A lesson: ordered pairs, guidelines, explanations and a pass mark."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from alignwidget.core.alignment import Alignment
from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, notify
from alignwidget.core.files import PathLike
from alignwidget.core.layer import Layer
from alignwidget.core.marks import Cell, Origin, Status
from alignwidget.core.numbering import choose
from alignwidget.core.scheme import DEFAULT_SCHEME, Scheme
from alignwidget.core.scores import score
from alignwidget.core.shapes import reshape

from .exercise import Exercise, Explanation
from .planting import plant
from .stored import mark_rows, marks_of

if TYPE_CHECKING:
    import pandas as pd

Words = str | int | Iterable[str | int]
MAX_PAIRS = 1_000
SHIPPED = {name: Path(__file__).parent / "lessons" / f"{name}.lesson.json" for name in ("zh", "ar")}


def _indices(words: Words, tokens: tuple[str, ...]) -> list[int]:
    found = []
    for word in words.split(" ") if isinstance(words, str) else [words] if isinstance(words, int) else words:
        places = [k for k, token in enumerate(tokens) if word in (k, token)]
        if len(places) != 1:
            problem = f"is at the indices {places}, so give one of those" if places else "is not a token"
            raise InputError(f"{word!r} {problem}, in {' '.join(tokens)!r}")
        found += places
    return found


@dataclass(frozen=True, repr=False)
class Lesson:
    """What a trainee works through. Make one with `from_corpus` or `from_casebook`. It is immutable.

    In `mode` "practice" each answer is checked at once; in a "test", only at the end. A trainee is
    ready when every pair is submitted, first tries reach an F1 of `pass_mark`, and they caught the
    share `catch_mark` of the planted errors. `guidelines` is Markdown, and `credit` says where the
    text and gold come from.
    """

    title: str
    exercises: tuple[Exercise, ...]
    _: KW_ONLY
    guidelines: str = ""
    mode: Literal["practice", "test"] = "practice"
    pass_mark: float = 0.85
    catch_mark: float = 0.5
    scheme: Scheme = DEFAULT_SCHEME
    credit: str = ""

    def __post_init__(self) -> None:
        if not 1 <= len(self.exercises) <= MAX_PAIRS:
            raise InputError(f"a lesson has 1 to {MAX_PAIRS:,} pairs, not {len(self):,}; choose with pairs=")
        if self.mode not in ("practice", "test"):
            raise InputError(f"mode {self.mode!r} is neither 'practice' nor 'test'")
        for name in ("pass_mark", "catch_mark"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} is a share from 0 to 1, such as 0.85, not {getattr(self, name)}")
        if self.mode == "practice" and not self.has_gold:
            raise InputError(
                "practice needs gold to check answers; only a lesson of mode 'test' can go without"
            )

    @staticmethod
    def from_corpus(
        corpus: Corpus,
        title: str,
        *,
        gold: str | Layer = "gold",
        start_from: str | None = None,
        pairs: "Iterable[int] | pd.DataFrame | None" = None,
        planted: int = 0,
        seed: int = 0,
        **options: Any,
    ) -> "Lesson":
        """A lesson on `pairs`, in that order: by default, all whose gold is done.

        Trainees start from the layer `start_from`, or from nothing. `planted` wrong links, drawn with
        `seed` from that layer's near misses, are mixed into it. The `options` are the other fields.
        """
        answers = corpus[gold] if isinstance(gold, str) else gold
        done = answers.has_status(Status.DONE)
        if pairs is None:
            pairs = (done & (corpus.source.lengths > 0) & (corpus.target.lengths > 0)).nonzero()[0]
        elif hasattr(pairs, "columns"):
            pairs = pairs["pair"]  # type: ignore[index]
        chosen = list(dict.fromkeys(choose(len(answers), list(pairs)).tolist()))
        if len(chosen) > MAX_PAIRS:
            raise InputError(
                f"a lesson has at most {MAX_PAIRS:,} pairs, not {len(chosen):,}; choose with pairs="
            )
        if planted < 0 or (planted and start_from is None):
            raise InputError(
                "planted is a number of wrong links to mix into a prealignment; give start_from too"
            )
        scheme = options.pop("scheme", corpus.scheme)
        scheme = Scheme.preset(scheme) if isinstance(scheme, str) else scheme
        exercises = []
        for pair in chosen:
            if not done[pair]:
                raise InputError(f"the gold of pair {pair} is {answers.state(pair).status}, not done")
            offer = corpus[start_from].state(pair) if start_from else corpus[pair]
            shaped = reshape(Layer.from_alignments([offer]).table, scheme.shape).marks(0)
            # Probabilities stay behind: they would tell planted links from the others.
            marks = marks_of(mark_rows(offer.replace(links=shaped)), Origin.PROPOSED)
            right = answers.state(pair)
            start = Alignment(offer.source, offer.target, marks, status=Status.PROPOSED)
            exercises.append(Exercise(start, right.replace(comment="", flagged=False)))
        if planted and start_from:
            exercises = plant(exercises, corpus[start_from], chosen, planted, scheme, seed)
        lesson = Lesson(title, tuple(exercises), scheme=scheme, **options)
        lesson._check_pass_mark()
        return lesson

    @staticmethod
    def from_casebook(corpus: Corpus, title: str, *, tag: str | None = None, **options: Any) -> "Lesson":
        """A lesson on the pairs pinned in a project, or those with one `tag`, in the order of pinning.

        A pair's gold is its alignment as last pinned. Each case's ruling and reason explain its links,
        and its first tag is their kind. The `options` are those of `from_corpus`.
        """
        from alignwidget.analysis.pins import cases

        pinned = cases(corpus, tag=tag)
        if not pinned:
            raise InputError(f"the casebook has no cases{f' tagged {tag!r}' if tag else ''}; pin some first")
        gold, pairs = Layer(corpus.source, corpus.target), list(dict.fromkeys(case.pair for case in pinned))
        for case in pinned:
            gold[case.pair] = case.alignment.replace(status=Status.DONE)
        lesson = Lesson.from_corpus(corpus, title, gold=gold, pairs=pairs, **options)
        for case in pinned:
            spans = [range(*span) if span else range(0) for span in (case.source, case.target)]
            tokens: list[Cell] = [*((i, None) for i in spans[0]), *((None, j) for j in spans[1])]
            text = "\n\n".join(filter(None, (f"**{case.title}**", case.ruling, case.reason)))
            kind = next((each for each in case.tags if each != tag), case.title)
            lesson = lesson._explained(
                pairs.index(case.pair), Explanation(text, (*case.cells, *tokens), kind)
            )
        return lesson

    @staticmethod
    def shipped(language: str) -> "Lesson":
        """The lesson for "zh" (Chinese) or "ar" (Arabic). Its sentences and gold are model-labelled."""
        if language not in SHIPPED:
            raise InputError(f"there is no shipped lesson {language!r}; there are 'zh' and 'ar'")
        return Lesson.load(SHIPPED[language])

    @staticmethod
    def load(path: PathLike) -> "Lesson":
        """Read a lesson file."""
        from .lesson_file import load

        return load(path)

    def save(self, path: PathLike) -> None:
        """Write the lesson as one JSON file, such as `news.lesson.json`."""
        from .lesson_file import save

        save(self, path)

    def explain(
        self, pair: int, text: str, *, source: Words = (), target: Words = (), kind: str = ""
    ) -> "Lesson":
        """A copy with one more explanation, in Markdown. `pair` counts the lesson's own pairs from 0.

        `source` and `target` name tokens, as words or indices. With both, the explanation is about
        the links between them, whether gold has those or not. With one, it is about all that is done
        with those tokens. `kind` names the kind of case, so that practice can bring it back.
        """
        if not 0 <= pair < len(self):
            raise InputError(f"there is no pair {pair}: this lesson has {len(self)}, numbered from 0")
        start = self.exercises[pair].start
        rows, columns = _indices(source, start.source), _indices(target, start.target)
        if not rows and not columns:
            raise InputError("say which tokens the explanation is about, with source=, target= or both")
        sides: list[Sequence[int | None]] = [rows or [None], columns or [None]]
        return self._explained(
            pair, Explanation(text, tuple((i, j) for i in sides[0] for j in sides[1]), kind)
        )

    def _explained(self, pair: int, explanation: Explanation) -> "Lesson":
        exercises = list(self.exercises)
        old = exercises[pair]
        exercises[pair] = dataclasses.replace(old, explanations=(*old.explanations, explanation))
        return self.replace(exercises=tuple(exercises))

    def replace(self, **changes: Any) -> "Lesson":
        """A copy with some fields changed, as in `lesson.replace(mode="test")`."""
        return dataclasses.replace(self, **changes)

    def without_gold(self) -> "Lesson":
        """A test to hand out: it has no gold, no explanations and no record of the planted errors."""
        return self.replace(exercises=tuple(Exercise(each.start) for each in self.exercises))

    @property
    def has_gold(self) -> bool:
        return all(each.gold is not None for each in self.exercises)

    @cached_property
    def id(self) -> str:
        """Ties work to its lesson. It covers the mode, text and starting links, and nothing else.

        So gold, explanations and marks can be corrected, and the same work graded again.
        """
        starts = [(each.start.source, each.start.target, mark_rows(each.start)) for each in self.exercises]
        return hashlib.sha256(json.dumps([self.mode, starts]).encode()).hexdigest()[:16]

    def to_corpus(self, answers: Mapping[str, Mapping[int, Alignment]] | None = None) -> Corpus:
        """The pairs, with the layers "prealignment" and "gold", and one for each entry of `answers`."""
        starts = Layer.from_alignments(each.start for each in self.exercises)
        corpus = Corpus(starts.source, starts.target, scheme=self.scheme)
        corpus["prealignment"] = starts
        if self.has_gold:
            corpus["gold"] = [each.gold for each in self.exercises if each.gold]
        for name, given in (answers or {}).items():
            blank = (each.start.replace(links=(), status=Status.ABSENT) for each in self.exercises)
            corpus[name] = [given.get(pair, absent) for pair, absent in enumerate(blank)]
        return corpus

    def _check_pass_mark(self) -> None:
        corpus = self.to_corpus()
        idle = score(corpus["prealignment"], corpus["gold"]).f1 or 0
        if idle >= self.pass_mark and not (self.catch_mark and any(each.planted for each in self.exercises)):
            notify(
                f"the prealignment alone has an F1 of {idle:.2f}, so a trainee who changes nothing passes; "
                "plant some errors, or raise pass_mark"
            )

    def __len__(self) -> int:
        return len(self.exercises)

    def __repr__(self) -> str:
        explained = sum(len(each.explanations) for each in self.exercises)
        planted = sum(len(each.planted) for each in self.exercises)
        inside = f"{explained} explanations, {planted} planted errors" if self.has_gold else "without gold"
        return (
            f"<Lesson {self.title!r}: {self.mode}, {len(self)} pairs, {inside}, pass mark {self.pass_mark:g}>"
        )
