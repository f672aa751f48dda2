"""The notation of the demo corpora, which needs no token indices.

A pair is a paragraph: its genre, its source and its target. A token is `word/POS/group`, and the
tokens of a group are all linked to its other side. The links of a token marked `group?` are possible,
and the group `-` means not translated. That is the gold.

Each other layer is the gold as its habit changes it, and then as a line with its name does:
`annotator the#2=c 的=.` moves the second "the" to group c and leaves 的 unreviewed.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from alignwidget.core.alignment import Alignment
from alignwidget.core.marks import Cell, Mark

HABITS = {
    "second": {"DET", "CLF", "PART", "AUX", "ADP", "PRON"},
    "third": {"AUX"},
}
"""These layers use no possible links. They attach such a word if it has one of these tags, or else
mark it as not translated."""


class Token(NamedTuple):
    cell: Cell
    word: str
    pos: str
    group: str


@dataclass(frozen=True)
class Pair:
    genre: str
    source: list[Token]
    target: list[Token]
    departures: Mapping[str, list[str]]

    @classmethod
    def parse(cls, paragraph: str) -> Self:
        (genre,), source, target, *rest = (line.split() for line in paragraph.splitlines())
        return cls(
            genre,
            [Token((i, None), *item.split("/")) for i, item in enumerate(source)],
            [Token((None, j), *item.split("/")) for j, item in enumerate(target)],
            {layer: moves for layer, *moves in rest},
        )

    def _groups(self, layer: str) -> dict[Cell, str]:
        tokens = self.source + self.target
        groups = {token.cell: token.group for token in tokens}
        for token in tokens:
            if layer in HABITS and token.group.endswith("?"):
                groups[token.cell] = token.group[:-1] if token.pos in HABITS[layer] else "-"
        for move in self.departures.get(layer, ()):
            name, group = move.split("=")
            word, _, number = name.partition("#")
            found = [token for token in tokens if token.word == word]
            (token,) = found[int(number) - 1 : int(number)] if number else found
            groups[token.cell] = group
        return groups

    def alignment(self, layer: str) -> Alignment:
        groups = self._groups(layer)
        links = {
            (s.cell[0], t.cell[1]): Mark(possible="?" in first + second)
            for s in self.source
            for t in self.target
            if (first := groups[s.cell]) not in "-." and first[0] == (second := groups[t.cell])[0]
        }
        linked = Alignment([s.word for s in self.source], [t.word for t in self.target], links)
        return linked.replace(not_translated=[cell for cell in linked.unreviewed if groups[cell] != "."])


def parse(text: str) -> list[Pair]:
    """The pairs of a demo file, whose first paragraph is a comment."""
    return [Pair.parse(paragraph) for paragraph in text.strip().split("\n\n")[1:]]
