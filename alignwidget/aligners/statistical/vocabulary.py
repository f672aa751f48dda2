"""A model's vocabulary, and text in its numbers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from alignwidget.core.ragged import Ints, offsets_of
from alignwidget.core.text import Text
from alignwidget.core.tokens import is_empty_category

from .settings import View
from .shards import Sentences
from .words import Spelling, fold

# NumPy copies 32-bit indices to 64 bits, so long texts go through it in parts.
_PART = 1 << 18


class Encoded(NamedTuple):
    """One side of a corpus without its empty categories."""

    sentences: Sentences
    positions: Ints | None
    """Each token's index in its whole sentence. None when nothing is hidden."""

    def restore(self, pairs: Ints, tokens: Ints) -> Ints:
        """The indices in the user's sentences of these tokens of these pairs."""
        return tokens if self.positions is None else self.positions[self.sentences.offsets[pairs] + tokens]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The folded words of one side. Number 0 is the sentence boundary, and numbers never change."""

    views: tuple[View, ...]
    words: tuple[str, ...] = ("",)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling.of(self.words, [view[:2] for view in self.views])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def encode(self, texts: Sequence[Text]) -> tuple["Vocabulary", list[Encoded]]:
        """Number the texts, and return this vocabulary with their new words added, commonest first."""
        forms = [
            ["" if is_empty_category(word) else fold(word) for word in text.vocabulary] for text in texts
        ]
        new: Counter[str] = Counter()
        for text, folded in zip(texts, forms, strict=True):
            counts = occurrences(text.ids, len(folded))
            for word, count in zip(folded, counts.tolist(), strict=True):
                if count and word not in self.numbers:
                    new[word] = new.get(word, 0) + count
        added = sorted(sorted(new), key=new.__getitem__, reverse=True)
        wider = Vocabulary(self.views, (*self.words, *added)) if added else self
        return wider, [
            _hide(text, np.array([wider.numbers.get(word, 0) for word in folded], np.int32))
            for text, folded in zip(texts, forms, strict=True)
        ]


def occurrences(numbers: Ints, size: int) -> Ints:
    """How often each number below `size` occurs."""
    counts, step = np.zeros(size, np.int64), max(size, _PART)
    for first in range(0, len(numbers), step):
        counts += np.bincount(numbers[first : first + step], minlength=size)
    return counts


def _hide(text: Text, numbers: Ints) -> Encoded:
    words = np.empty(len(text.ids), np.int32)
    for first in range(0, len(words), _PART):
        words[first : first + _PART] = numbers.take(text.ids[first : first + _PART])
    if words.all():
        return Encoded(Sentences(words, text.offsets), None)
    shown = words > 0
    positions = np.arange(len(words)) - np.repeat(text.offsets[:-1], text.lengths)
    return Encoded(
        Sentences(words[shown], offsets_of(shown)[text.offsets]), positions[shown].astype(np.int32)
    )
