"""The lesson file."""

from typing import Any

from msgspec import Struct

from alignwidget.core.alignment import Alignment
from alignwidget.core.errors import InputError
from alignwidget.core.files import PathLike
from alignwidget.core.marks import Origin, Status
from alignwidget.core.scheme import Scheme

from .exercise import Exercise, Explanation
from .lesson import Lesson, Mode
from .stored import Index, MarkRow, TagRow, decode, mark_rows, marks_of, read_text, tag_rows, write

FORMAT, VERSION = "alignwidget-lesson", 1


class _Explanation(Struct):
    text: str
    cells: tuple[tuple[Index | None, Index | None], ...]
    kind: str = ""


class _Pair(Struct, omit_defaults=True):
    source: tuple[str, ...]
    target: tuple[str, ...]
    start: tuple[MarkRow, ...] = ()
    gold: tuple[MarkRow, ...] | None = None
    gold_tags: tuple[TagRow, ...] = ()
    planted: tuple[tuple[Index, Index], ...] = ()
    explanations: tuple[_Explanation, ...] = ()


class _File(Struct):
    format: str
    version: int
    title: str
    mode: Mode
    pass_mark: float
    catch_mark: float
    credit: str
    guidelines: str
    scheme: dict[str, Any]
    pairs: tuple[_Pair, ...]


_PLAIN = ("mode", "pass_mark", "catch_mark", "credit", "guidelines")


def _stored(exercise: Exercise) -> _Pair:
    start, gold = exercise.start, exercise.gold
    return _Pair(
        start.source,
        start.target,
        mark_rows(start),
        None if gold is None else mark_rows(gold),
        () if gold is None else tag_rows(gold),
        tuple(sorted(exercise.planted)),
        tuple(_Explanation(each.text, each.cells, each.kind) for each in exercise.explanations),
    )


def _exercise(pair: _Pair) -> Exercise:
    start = Alignment(pair.source, pair.target, marks_of(pair.start, Origin.PROPOSED), status=Status.PROPOSED)
    tags = {(i, j): tag for i, j, tag in pair.gold_tags}
    for explanation in pair.explanations:
        start.replace(links=explanation.cells)  # refuses a cell outside the pair
    explanations = tuple(Explanation(each.text, each.cells, each.kind) for each in pair.explanations)
    exercise = Exercise(start, None, start.links & frozenset(pair.planted), explanations)
    if pair.gold is None:
        return exercise
    return exercise.with_gold(Alignment(pair.source, pair.target, marks_of(pair.gold), tags=tags))


def save(lesson: Lesson, path: PathLike) -> None:
    plain = {name: getattr(lesson, name) for name in _PLAIN}
    pairs = tuple(map(_stored, lesson.exercises))
    write(_File(FORMAT, VERSION, lesson.title, scheme=lesson.scheme.to_json(), pairs=pairs, **plain), path)


def load(path: PathLike) -> Lesson:
    stored = decode(read_text(path), _File, FORMAT, VERSION, path)
    exercises: list[Exercise] = []
    try:
        for pair in stored.pairs:
            exercises.append(_exercise(pair))
        plain = {name: getattr(stored, name) for name in _PLAIN}
        return Lesson(stored.title, tuple(exercises), scheme=Scheme.from_json(stored.scheme), **plain)
    except (InputError, TypeError) as error:
        place = f" in pair {len(exercises)}" if len(exercises) < len(stored.pairs) else ""
        raise InputError(f"this lesson is damaged{place}: {error}", path) from None
