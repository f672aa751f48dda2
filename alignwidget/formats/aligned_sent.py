"""NLTK's `AlignedSent`: `words` is the source and `mots` the target."""

from collections.abc import Iterable
from typing import Any

from alignwidget.core.alignment import Alignment
from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, notify
from alignwidget.core.layer import Layer
from alignwidget.core.table import NONE

from . import losses
from .content import Capacity, Content
from .losses import Possible
from .messages import require


def from_nltk(sentences: Iterable[Any], *, layer: str = "gold") -> Corpus:
    """A corpus from `AlignedSent` objects, with their links as a layer. `(i, None)` is not translated."""
    pairs = []
    for k, each in enumerate(sentences):
        try:
            pairs.append(Alignment(each.words, each.mots, [link[:2] for link in each.alignment]))
        except InputError as error:
            raise InputError(f"sentence {k}: {error}") from None
    links = Layer.from_alignments(pairs)
    corpus = Corpus(links.source, links.target)
    corpus[layer] = links
    return corpus


def to_nltk(layer: Layer, *, possible: Possible | None = None) -> list[Any]:
    """An `AlignedSent` for each pair. It has no possible links: `possible` is as in `write_links`."""
    nltk = require("nltk.translate", "AlignedSent")
    given = Content(text=(layer.source, layer.target), table=layer.table, notes=layer.notes)
    content, message = losses.fit(
        given, Capacity(name="AlignedSent", keeps=frozenset({"source nulls"})), None, possible=possible
    )
    table = content.links
    links = list(
        zip(table.source.tolist(), [None if j == NONE else j for j in table.target.tolist()], strict=True)
    )
    ends = table.offsets.tolist()
    made = [
        nltk.AlignedSent(list(words), list(mots), nltk.Alignment(links[a:b]))
        for words, mots, a, b in zip(layer.source, layer.target, ends, ends[1:], strict=False)
    ]
    if message:
        notify(message)
    return made
