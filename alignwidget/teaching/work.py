"""A trainee's work: what the browser keeps, and what the trainer gets back.

It holds links and times, and no scores: those are always worked out again from the lesson.
"""

import uuid
from typing import Annotated, Self

import msgspec
from msgspec import Meta, Struct

from alignwidget.core.alignment import Alignment
from alignwidget.core.errors import InputError
from alignwidget.core.files import PathLike
from alignwidget.core.marks import Link, Origin

from .lesson import Lesson
from .stored import Index, MarkRow, TagRow, decode, mark_rows, marks_of, read_text, tag_rows, write

FORMAT, VERSION = "alignwidget-work", 1
MAX_NAME = 100
MAX_ATTEMPTS = 10_000


class Attempt(Struct, frozen=True, omit_defaults=True):
    """One answer to one pair."""

    pair: Index
    marks: tuple[MarkRow, ...]
    tags: tuple[TagRow, ...] = ()
    seconds: Annotated[float, Meta(ge=0, le=1e6)] = 0.0
    """Active time, which leaves out idle time and a hidden tab."""
    review: str | None = None
    """The weak kind of case for which the pair was brought back."""
    comment: str = ""

    @classmethod
    def of(cls, pair: int, answer: Alignment, seconds: float = 0.0, review: str | None = None) -> Self:
        return cls(
            pair, mark_rows(answer), tag_rows(answer), round(min(seconds, 1e6), 1), review, answer.comment
        )

    @property
    def links(self) -> frozenset[Link]:
        return frozenset((i, j) for i, j, _, _ in self.marks if i is not None and j is not None)

    def answer(self, lesson: Lesson) -> Alignment:
        """The answer on its text. Links that the lesson offered still count as prealigned."""
        if self.pair >= len(lesson):
            raise InputError(f"the lesson has only {len(lesson)} pairs")
        start = lesson.exercises[self.pair].start
        offered = (row for row in self.marks if row[:2] in start.marks)
        marks = marks_of(self.marks) | marks_of(offered, Origin.PROPOSED)
        return Alignment(
            start.source,
            start.target,
            marks,
            tags={(i, j): tag for i, j, tag in self.tags},
            comment=self.comment,
        )


class Work(Struct, frozen=True, kw_only=True):
    """Everything that one trainee has done in one lesson. The first attempt at a pair is its first try."""

    format: str = FORMAT
    version: int = VERSION
    lesson: Annotated[str, Meta(max_length=64)]
    """The `id` of the lesson."""
    title: str = ""
    id: Annotated[str, Meta(max_length=64)]
    """The same in every download of one run through the lesson."""
    trainee: Annotated[str, Meta(max_length=MAX_NAME)]
    attempts: Annotated[tuple[Attempt, ...], Meta(max_length=MAX_ATTEMPTS)] = ()
    drafts: Annotated[tuple[Attempt, ...], Meta(max_length=MAX_ATTEMPTS)] = ()
    """Answers under way, which are not graded."""
    handed_in: bool = False
    """Whether a test was ended. Its answers cannot change after that."""

    @classmethod
    def begin(cls, lesson: Lesson, trainee: str) -> Self:
        name = " ".join(trainee.split())[:MAX_NAME]
        return cls(lesson=lesson.id, title=lesson.title, id=uuid.uuid4().hex, trainee=name)

    @classmethod
    def load(cls, path: PathLike, lesson: Lesson) -> Self:
        """Read a returned file, and check that all of it fits the lesson."""
        return cls.from_json(read_text(path), lesson, path)

    @classmethod
    def from_json(cls, text: str, lesson: Lesson, path: PathLike | None = None) -> Self:
        work = decode(text, cls, FORMAT, VERSION, path)
        if work.lesson != lesson.id:
            which = f"another lesson, {work.title[:MAX_NAME]!r}"
            if work.title == lesson.title:
                which = "another edition of this lesson, with other pairs or starting links"
            if work.lesson == lesson.id_in(other := "test" if lesson.mode == "practice" else "practice"):
                which = f"this lesson in the mode {other!r}, not {lesson.mode!r}"
            raise InputError(f"this is work on {which}", path)
        for attempt in work.attempts + work.drafts:
            try:
                attempt.answer(lesson)
            except InputError as error:
                raise InputError(f"this work is damaged in pair {attempt.pair}: {error}", path) from None
        return work

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def save(self, path: PathLike) -> None:
        write(self, path)

    def replace(self, **changes: object) -> Self:
        return msgspec.structs.replace(self, **changes)

    @property
    def first_tries(self) -> dict[int, Attempt]:
        """Each submitted pair's first answer, in the order of work."""
        first: dict[int, Attempt] = {}
        for attempt in self.attempts:
            first.setdefault(attempt.pair, attempt)
        return first

    @property
    def seconds(self) -> float:
        return sum(attempt.seconds for attempt in self.attempts + self.drafts)

    def __repr__(self) -> str:
        return f"<Work of {self.trainee!r} on {self.title!r}: {len(self.first_tries)} pairs submitted>"
