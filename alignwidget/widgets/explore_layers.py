"""Which layers a result is about, and an editor for each choice of them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import pandas as pd

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError

from .base import check_layers
from .editor import Editor


class Layers:
    """A layer is named by the user, or else by the open row, or else by the result's `attrs`."""

    def __init__(
        self, corpus: Corpus, frames: Sequence[pd.DataFrame], given: Mapping[str, str | None], who: str | None
    ) -> None:
        check_layers(corpus, *given.values())
        if not corpus.layers:
            raise InputError("this corpus has no layer to show")
        self._corpus, self._who, self.given = corpus, who, dict(given)
        self.attrs: dict[Hashable, Any] = dict(frames[0].attrs) if frames else {}
        self._editors: dict[tuple[str, str | None], Editor] = {}
        named = [self.attrs.get(role) for role in ("layer", "gold", "start_from")]
        named += [*(self.attrs.get("compared") or ()), *(self.attrs.get("annotators") or ())]
        for frame in frames:
            named += [name for column in ("layer", "first", "second") for name in _names(frame, column)]
        if "kind" not in self.attrs:  # not ours, so it may not say all that it was made from
            named += given.values()
        self._sources = {name for name in named if isinstance(name, str) and name in corpus}

    def is_source(self, layer: str) -> bool:
        """Whether the result was computed from a layer. One that names none may be from any on screen."""
        return layer in self._sources if self._sources else any(layer in shown for shown in self._editors)

    def editor(self, row: Mapping[str, Any], on_pair: Callable[[Mapping[str, Any]], None]) -> Editor:
        """The editor for a row. A new one calls `on_pair` whenever it opens another pair."""

        def first(*names: Any) -> str | None:
            return next((name for name in names if isinstance(name, str) and name in self._corpus), None)

        given, attrs = self.given, self.attrs
        annotators = [name for name in attrs.get("annotators") or () if name in self._corpus]
        gold = first(given["gold"], attrs.get("gold"))
        others = [name for name in self._corpus.layers if name != gold]
        named = given["layer"], row.get("layer"), row.get("first"), attrs.get("layer")
        layer = first(*named, *annotators, *others, gold)
        assert layer is not None
        start_from = first(given["start_from"], attrs.get("start_from"))
        if (layer, gold) not in self._editors:
            self._editors[layer, gold] = Editor(
                self._corpus,
                layer,
                start_from=None if start_from == layer else start_from,
                gold=gold,
                annotators=annotators,
                who=self._who,
                readonly=True,
            )
            self._editors[layer, gold].observe(on_pair, "pair")
        return self._editors[layer, gold]

    def close(self) -> None:
        for editor in self._editors.values():
            editor.close()


def _names(frame: pd.DataFrame, column: str) -> list[Any]:
    try:
        return list(frame[column].unique())
    except (KeyError, TypeError):  # there is no such column, or it holds lists
        return []
