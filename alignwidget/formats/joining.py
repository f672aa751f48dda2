"""Which pair of a corpus each pair of a file belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from alignwidget.core.errors import notify
from alignwidget.core.ragged import Ints
from alignwidget.core.text import Text

from . import limits
from .content import Content, Format
from .disk import File
from .messages import counted, option, quote

GIZA_CUT = 100
"""GIZA++ keeps only this many tokens of a sentence."""


@dataclass(frozen=True)
class Frame:
    """The pairs that links are read against."""

    n_pairs: int
    name: str = "the text"
    ids: Sequence[str] | None = None
    text: tuple[Text, Text] | None = None


def key_of(name: str) -> str:
    """An id as it is compared: 0008 is 8."""
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def as_numbers(ids: Sequence[str]) -> Ints | None:
    """The ids as integers, if they all are."""
    if all(name.isascii() and name.isdecimal() and len(name) < 18 for name in ids):
        return np.array(list(map(int, ids)), np.int64)
    return None


def numbers_of(content: Content) -> Sequence[str]:
    """For a format that numbers its pairs: their ids if those are different integers, else 1, 2, 3."""
    if (
        content.ids
        and (numbers := as_numbers(content.ids)) is not None
        and len(set(numbers.tolist())) == len(numbers)
    ):
        return content.ids
    return list(map(str, range(1, content.n_pairs + 1)))


def check_unique(file: File, content: Content) -> None:
    """Refuse an id that comes twice."""
    seen: dict[str, int] = {}
    for pair, name in enumerate(content.ids or ()):
        if (earlier := seen.setdefault(key_of(name), pair)) != pair:
            cause = (
                f"the id {quote(name)} was used on line {content.line(earlier)} already. Keep one of the two."
            )
            raise file.error(cause, content.line(pair))


def own_frame(file: File, format: Format, content: Content) -> tuple[Frame, Ints]:
    """The frame of a file that is read with no other, and where its pairs stand in it."""
    places = np.arange(content.n_pairs)
    numbers = as_numbers(content.ids) if content.ids and not content.text else None
    if numbers is None:
        return Frame(content.n_pairs, str(file.path), content.ids, content.text), places
    check_unique(file, content)
    if format.missing != "empty":
        assert content.ids
        order = np.argsort(numbers)
        return Frame(len(order), str(file.path), [content.ids[k] for k in order.tolist()]), np.argsort(order)
    # A pair with no links has no lines, so only the numbers can keep the later pairs in their places.
    start, last = min(1, int(numbers.min())), int(numbers.max())
    if last > min(limits.MAX_LINES, 1_000_000 + len(file.raw)):
        cause = f"sentence number {last} is too large to be a line number. Give the text, with its numbers."
        raise file.error(cause, content.line(int(numbers.argmax())))
    return Frame(last + 1 - start, str(file.path), list(map(str, range(start, last + 1)))), numbers - start


def _by_id(file: File, format: Format, content: Content, frame: Frame) -> Ints | None:
    """The place of each id. None if the ids say nothing, and order must decide."""
    assert content.ids is not None
    check_unique(file, content)
    numbers, in_order = as_numbers(content.ids), np.arange(content.n_pairs)
    whole = content.n_pairs == frame.n_pairs
    if frame.ids is not None:
        known = {key_of(name): pair for pair, name in enumerate(frame.ids)}
        places = np.array([known.get(key_of(name), -1) for name in content.ids], np.int64)
        # SimAlign numbers its output from 0, whatever the ids of its input were.
        counted_off = whole and numbers is not None and np.array_equal(numbers, in_order)
        if counted_off and format.name == "pharaoh" and not np.array_equal(places, in_order):
            if (places >= 0).all():
                cause = (
                    f"the ids may be those of {frame.name}, which has them in another order, or line numbers"
                )
                raise file.error(f"{cause}. Remove them if they are line numbers; else sort the text.", 1)
            return None
        if len(known) < frame.n_pairs:
            if (
                list(map(key_of, content.ids)) == list(map(key_of, frame.ids[: content.n_pairs]))
                or content.text
            ):
                return None
            raise file.error(
                f"{frame.name} uses an id twice, so links cannot be matched to it by id. Renumber it."
            )
    elif numbers is None:
        return None
    else:
        from_zero = numbers.min() == 0 or (format.base == 0 and numbers.max() < frame.n_pairs)
        places = numbers - (not from_zero)
        places[places >= frame.n_pairs] = -1
        if format.base == 0 and not whole and numbers.min() > 0 and not content.text and (places >= 0).all():
            cause = (
                "the ids may count lines from 0 or from 1. Give the text the same ids, as id<TAB>sentence."
            )
            raise file.error(cause, content.line(0))
    if (places >= 0).all():
        return places
    if content.text and (whole or format.missing == "error"):
        return None  # the tokens will show whether the order is right
    if whole and frame.ids is None and numbers is not None:
        notify(
            f"{file.path}: its ids are not line numbers, so they were matched to {frame.name} in rising order."
        )
        return np.argsort(np.argsort(numbers))
    lost = int((places < 0).argmax())
    raise file.error(
        f"there is no sentence {quote(content.ids[lost])} among the {counted(frame.n_pairs, 'pair')} of "
        f"{frame.name}. Check that this is the right text, and that it has its sentence numbers.",
        content.line(lost),
    )


def locate(file: File, format: Format, content: Content, frame: Frame, partial: bool) -> Ints:
    """For each pair of the file, its place in the frame."""
    places = _by_id(file, format, content, frame) if content.ids else None
    n = content.n_pairs
    may_skip = format.missing != "error" and (places is not None or not n)
    if n > frame.n_pairs or (n < frame.n_pairs and not partial and not may_skip):
        remedy = f"If the links are for the first pairs only, give {option('partial')}." * (n < frame.n_pairs)
        raise file.unequal(frame.name, n, frame.n_pairs, remedy)
    return np.arange(n) if places is None else places


def _first_mismatch(ours: tuple[Text, Text], theirs: tuple[Text, Text], cut: bool) -> tuple[int, int] | None:
    """The first pair, and its side, whose tokens differ by more than case."""
    found = []
    for side, (a, b) in enumerate(zip(ours, theirs, strict=True)):
        words: dict[str, int] = {}
        left, right = (
            np.array([words.setdefault(word.lower(), len(words)) for word in text.vocabulary], np.int32)
            for text in (a, b)
        )
        bad = a.lengths != b.lengths
        if cut:
            bad &= ~((a.lengths >= GIZA_CUT) & (a.lengths < b.lengths))
        pair = np.repeat(np.arange(len(a)), a.lengths)
        at = np.flatnonzero(~bad[pair])
        there = at + (b.offsets - a.offsets)[pair[at]]
        bad[pair[at[left[a.ids[at]] != right[b.ids[there]]]]] = True
        if bad.any():
            found.append((int(bad.argmax()), side))
    return min(found, default=None)


def is_swapped(file: File, format: Format, content: Content, text: tuple[Text, Text], name: str) -> bool:
    """Whether a file with text of its own has the sides the other way round. Other text is refused."""
    cut = format.name == "giza"
    if (straight := _first_mismatch(content.sides, text, cut)) is None:
        return False
    if (crossed := _first_mismatch(content.sides, text[::-1], cut)) is None:
        return True
    pair, side = max(straight, crossed, key=lambda found: found[0])
    theirs = text[side if straight[0] >= crossed[0] else 1 - side][pair]
    ours = content.sides[side][pair]
    at = next((k for k, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a.lower() != b.lower()), None)
    start = max((min(len(ours), len(theirs)) if at is None else at) - 3, 0)
    raise file.error(
        f"the file has {quote(' '.join(ours[start:]))} where {name} has {quote(' '.join(theirs[start:]))}. "
        "Links hold only for the tokens that they were made on: read this file alone, or with its own text.",
        content.line(pair),
    )
