"""Token ids: those that a file names, and those that we make."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, repeat

import numpy as np

from alignwidget.core.ragged import Ints, offsets_of
from alignwidget.core.text import Text
from alignwidget.core.tokens import MAX_TOKENS

SIDES = ("source", "target")
_BIBLE = re.compile(r"([no]?)([0-9]{8})([0-9]{3})([0-9]?)")
_DOTTED = re.compile(r"(.+)\.([0-9]{1,9})")


def bare(name: str) -> str:
    """An id without the prefix for the testament, which records and tables do not always agree on."""
    return name[1:] if name[:1] in ("n", "o") and _BIBLE.fullmatch(name) else name


def all_bare(names: Sequence[str]) -> Sequence[str]:
    joined = "\0".join(["", *names])
    return list(map(bare, names)) if "\0n" in joined or "\0o" in joined else names


def sentence_of(name: str) -> str | None:
    """The verse of a Bible id `BBCCCVVVWWW`, or the sentence of an id `sentence.word`."""
    if match := _BIBLE.fullmatch(name):
        return match[2]
    return match[1] if (match := _DOTTED.fullmatch(name)) else None


@dataclass(frozen=True)
class Tokens:
    """One side's tokens: the names of its sentences, and columns among which are `id` and `text`."""

    sentences: Sequence[str]
    columns: Mapping[str, Text]

    @property
    def offsets(self) -> Ints:
        return self.columns["id"].offsets

    @cached_property
    def known(self) -> dict[str, int]:
        """The code of each bare id."""
        return dict(zip(all_bare(self.columns["id"].vocabulary), count()))

    def find(self, names: Sequence[str]) -> Ints:
        """The place of each id among all tokens, or -1."""
        ids, known = self.columns["id"], self.known
        places = np.full(len(ids.vocabulary) + 1, -1)
        places[ids.ids] = np.arange(len(ids.ids))
        found: Ints = places[np.fromiter(map(known.get, all_bare(names), repeat(-1)), np.int64, len(names))]
        return found


def stand_ins(names: Iterable[str], allowed: int) -> Tokens:
    """Without a table, each sentence has the words up to the last one named, with their ids for text."""
    last: dict[str, tuple[int, str]] = {}
    for name in names:
        if (match := _BIBLE.fullmatch(name)) and match[4] in ("", "1"):
            sentence, word, form = match[2], int(match[3]), f"{match[1]}{match[2]}%03d{match[4]}"
        elif match := _DOTTED.fullmatch(name):
            sentence, word, form = match[1], int(match[2]), match[1].replace("%", "%%") + ".%d"
        else:
            raise KeyError(name)
        if not 0 < word <= MAX_TOKENS or bare(form % word) != bare(name):
            raise KeyError(name)
        allowed -= max(word - last.get(sentence, (0, ""))[0], 0)
        if allowed < 0:
            raise KeyError(name)
        last[sentence] = max(last.get(sentence, (0, "")), (word, form))
    sentences = sorted(last, key=lambda name: (len(name), name))
    made = [form % k for n, form in map(last.__getitem__, sentences) for k in range(1, n + 1)]
    text = Text(made, np.arange(len(made), dtype=np.int32), offsets_of([last[name][0] for name in sentences]))
    return Tokens(sentences, {"id": text, "text": text})


@dataclass(frozen=True)
class Ids:
    """The ids to write for one side: those that were read, or else `sentence.word`, made on demand."""

    sentences: Sequence[str]
    offsets: Ints
    own: Text | None = None

    def between(self, start: int, stop: int) -> list[str]:
        """The ids of some pairs, end to end."""
        offsets = self.offsets[start : stop + 1]
        if self.own:
            return words_of(self.own, offsets)
        lengths = np.diff(offsets).tolist()
        endings = [f".{k + 1}" for k in range(max(lengths, default=0))]
        named = zip(self.sentences[start:stop], lengths, strict=True)
        return [sentence + ending for sentence, length in named for ending in endings[:length]]


def words_of(text: Text, offsets: Ints) -> list[str]:
    return list(map(text.vocabulary.__getitem__, text.ids[offsets[0] : offsets[-1]].tolist()))
