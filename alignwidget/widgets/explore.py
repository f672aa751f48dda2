"""Any result beside the matrix: each row and each mark opens its sentences."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import anywidget
import pandas as pd

from alignwidget import views
from alignwidget.analysis.results import PLACE, as_frame
from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, StorageError
from alignwidget.core.events import Edited, Event
from alignwidget.views import offline

from .base import bundle, check_layers
from .chart import ChartHost, Message
from .editor import Editor
from .explore_layers import Layers
from .explore_table import Marks, Table, describe, examples_page, leads
from .explore_treating import Treating

if TYPE_CHECKING:
    import altair as alt

_LISTS = ("links", "examples", "casebook")
"""The kinds of result whose charts only sum up their rows."""
_CARRIED = ("layer", "first", "treatment", "usual", "length", "match", "side")
"""The columns that a row passes on to its places."""


class Explorer(ChartHost):
    """What `explore` returns. `editor` is the editor on screen; each choice of layers has its own."""

    _bundle, _css = bundle("explore.js"), bundle("explore.css")

    editor: Editor = anywidget.WidgetTrait().tag(sync=True)  # type: ignore[assignment]

    def __init__(
        self,
        corpus: Corpus,
        result: "pd.DataFrame | alt.TopLevelMixin",
        given: Mapping[str, str | None],
        *,
        readonly: bool,
        who: str | None,
    ) -> None:
        self.corpus, self._readonly, self._asked = corpus, readonly, given["layer"]
        self._result = result
        frame = result if isinstance(result, pd.DataFrame) else None
        frames = [frame] if frame is not None else self._marks.frames if self._marks else []
        self._layers, self._treating = Layers(corpus, frames, given, who), Treating(corpus, frame)
        kind = self._layers.attrs.get("kind")
        self._table_first = frame is not None and bool(self._treating.offered or kind in (*_LISTS, None))
        self._tables = {} if frame is None else {"result": Table(frame)}
        self._row: dict[str, Any] = {}
        self._notice, self._about, self._stale, self._moving = "", "", False, False
        super().__init__(editor=self._editor())
        self._unsubscribe = corpus.subscribe(self._follow)
        try:
            if frame is not None and len(frame):
                self.show(0)
            elif frames and len(frames[0]):
                self._open_rows(frames[0].iloc[:1])
        except InputError:
            self.close()
            raise

    @property
    def pair(self) -> int:
        """The pair in the matrix."""
        return self.editor.pair

    @property
    def places(self) -> pd.DataFrame:
        """A row for each link or token that the open row, or mark, leads to."""
        return self._tables["places"].frame if "places" in self._tables else pd.DataFrame(columns=list(PLACE))

    @property
    def ticked(self) -> pd.DataFrame:
        """The ticked rows of the result, or else the ticked places."""
        chosen = (table.frame[table.ticked] for table in self._tables.values() if table.ticked.any())
        return next(chosen, pd.DataFrame())

    def show(self, row: int) -> None:
        """Open a row of the result, by position, as a click on it does."""
        if "result" not in self._tables:
            raise InputError("this screen shows a chart, which has no table of rows")
        with self.corpus.lock:
            self._open_row(row)
        self.send({"type": "changed"})

    def _open_row(self, row: int) -> None:
        table = self._tables["result"]
        table.open = range(len(table.frame))[row]
        table.turn_to(int((table.order == table.open).argmax()))
        self._open_rows(table.frame.iloc[[row]])

    @cached_property
    def _marks(self) -> Marks | None:
        """The chart. It is built when first shown, so that a table need not wait for it."""
        if not isinstance(self._result, pd.DataFrame):
            return Marks(self._result)
        try:
            return Marks(views.chart(self._result))
        except InputError:  # the table still shows when its chart's columns were dropped
            return None

    def _editor(self) -> Editor:
        editor = self._layers.editor(self._row, self._follow_pair)
        editor.readonly = self._readonly
        return editor

    def _open_rows(self, rows: pd.DataFrame) -> None:
        places = leads(rows)
        self._tables.pop("places", None)
        if not len(places.pair):
            self._notice = "This row or mark names no pair, so there is nothing to open."
            return
        if places.pair.max() >= len(self.corpus):
            raise InputError(f"the result names pair {places.pair.max()}; is it from another corpus?")
        self._row = {n: rows[n].iloc[0] for n in _CARRIED if n in rows and rows[n].nunique() == 1}
        frame = pd.DataFrame({**dict(zip(PLACE, places, strict=True)), **self._row})
        frame.attrs = self._layers.attrs
        self._tables["places"], self._notice, self._about = Table(frame), "", describe(rows)
        self._open_place(0)

    def _open_place(self, place: int) -> None:
        table, result = self._tables["places"], self._tables.get("result")
        pair, i, j = (int(table.frame[name].iloc[place]) for name in PLACE)
        table.open = place
        table.turn_to(place)
        # The editor's own Next goes through the places of this row, or else down the table.
        by_row = len(table.frame) == 1 and result is not None and result.open is not None
        listed = result.pairs if result and by_row and "pair" in result.frame else table.pairs
        editor, self._moving = self._editor(), True
        try:
            editor.show(
                pair, None if i < 0 and j < 0 else (None if i < 0 else i, None if j < 0 else j), among=listed
            )
        finally:
            self._moving = False
        self.editor = editor

    def _follow_pair(self, change: Mapping[str, Any]) -> None:
        """Keep the open row, and the cursor, with a pair that was opened in the editor."""
        if self._moving or change["owner"] is not self.editor:
            return
        places, result = self._tables.get("places"), self._tables.get("result")
        if places and (found := places.frame["pair"].to_numpy() == change["new"]).any():
            self._open_place(int(found.argmax()))
            self.send({"type": "changed"})
        elif result and "pair" in result.frame:
            found = result.frame["pair"].eq(change["new"]).fillna(False).to_numpy(bool)[result.order]
            if found.any():
                self.show(int(result.order[found.argmax()]))

    def _follow(self, event: Event) -> None:
        if isinstance(event, Edited):
            layer = event.layer if event.states else None
            relinked = any(change.edit.marks or change.edit.status for change in event.changes)
        else:
            layer, relinked = event.name if event.part == "layer" else None, True
        before = self._stale, self._treating.undoable
        if layer is not None and relinked and self._layers.is_source(layer):
            self._stale = True
        if layer == self._treating.undoable:
            self._treating.undoable = None
        if before != (self._stale, self._treating.undoable):
            self.send({"type": "changed"})

    def _treat(self, treatment: str) -> None:
        rows = self.ticked
        # The hits' own layer, even if the user has since turned the matrix to another.
        own = None if "layer" in rows else self._layers.attrs.get("layer") or self.editor.layer
        self._notice = self._treating.apply(rows, treatment, self._asked or own)
        for table in self._tables.values():
            table.ticked[:] = False

    def _obey(self, message: Message) -> None:
        table = self._tables.get(message.get("table", ""))
        match message:
            case {"type": "open", "table": "result", "row": int(row)}:
                self._open_row(row)
            case {"type": "open", "row": int(row)} if table:
                self._open_place(row)
            case {"type": "page", "offset": int(offset)} if table:
                table.turn_to(offset)
            case {"type": "sort", "column": int(column)} if table:
                table.sort(column)
            case {"type": "tick", "row": row, "on": bool(on)} if table:
                for other in self._tables.values():
                    other.ticked &= other is table
                table.ticked[slice(None) if row is None else row] = on
            case {"type": "click", "datum": datum} if self._marks:
                if "result" in self._tables:
                    self._tables["result"].open = None
                self._open_rows(self._marks.rows(datum))
            case {"type": "treat", "treatment": str(treatment)}:
                self._treat(treatment)
            case {"type": "undo"}:
                self._notice = self._treating.undo()
            case {"type": "layer", "name": str(name)} if name in self.corpus:
                self._layers.given["layer"] = name
                self._show_again()
            case {"type": "readonly", "on": bool(on)}:
                self._readonly = on
                self._show_again()

    def _show_again(self) -> None:
        if places := self._tables.get("places"):
            self._open_place(places.open or 0)
        else:
            pair, self.editor = self.pair, self._editor()
            self.editor.show(pair)

    def _state(self) -> dict[str, Any]:
        """`State` in js/src/explore/wire.ts types it."""
        result, places = self._tables.get("result"), self._tables.get("places")
        listed = None
        if places and (len(places.frame) > 1 or result is None or result.open is None):
            listed = places.to_json(examples_page(self.corpus, places))
        has_chart = "kind" in self._layers.attrs if self._table_first else self._marks is not None
        return {
            "type": "state",
            "has_chart": has_chart,
            "table_first": self._table_first,
            "result": result and result.to_json(),
            "places": listed,
            "about": self._about,
            "layers": self.corpus.layers,
            "layer": self.editor.layer,
            "gold": self.editor.gold,
            "readonly": self._readonly,
            "treatments": self._treating.offered,
            "hits": self._treating.hits(self.ticked),
            "can_undo": self._treating.undoable is not None,
            "stale": self._stale,
            "notice": self._notice,
        }

    def _receive(self, message: Message) -> None:
        if message.get("type") == "spec":
            self.send({"type": "spec", "spec": self._marks and self._marks.spec})
            return
        with self.corpus.lock:
            try:
                self._obey(message)
            except (InputError, StorageError) as error:
                self._notice = f"Nothing was changed: {error}"
            self.send(self._state())

    def _still(self) -> str:
        if not self._table_first and self._marks:
            return offline.picture(self._marks.spec)
        rows = self._tables["result"].to_json()
        table = pd.DataFrame(rows["cells"], columns=[column["name"] for column in rows["columns"]])
        text = table.map(lambda cell: cell if isinstance(cell, str) else " ".join(cell))
        return text.to_html(index=False, classes="tex2jax_ignore mathjax_ignore") + self.editor._still()

    def close(self) -> None:
        """Close the screen and its editors."""
        if self.comm is not None:
            self._unsubscribe()
            self._layers.close()
        super().close()

    def __repr__(self) -> str:
        return f"<Explorer of layer {self.editor.layer!r}, at pair {self.pair}>"


def explore(
    corpus: Corpus,
    result: "pd.DataFrame | pd.Series[Any] | alt.TopLevelMixin",
    layer: str | None = None,
    *,
    gold: str | None = None,
    start_from: str | None = None,
    readonly: bool = True,
    who: str | None = None,
) -> Explorer:
    """Show a DataFrame or an Altair chart beside the matrix. A click on a row or a mark opens its sentences.

    A row leads to its `pair`, with the cursor at its `source_index` and `target_index` if it has them; or to
    all of its `pairs`. A result of `analysis` brings its own chart and layers. The matrix takes edits once
    you tick "Edit", or with `readonly=False`. Concordance hits can be ticked and given one treatment.
    """
    check_layers(corpus)
    if isinstance(result, pd.DataFrame | pd.Series):
        result = as_frame(result)
        if any(name is not None and name not in result for name in result.index.names):
            result = result.reset_index()
    elif not hasattr(result, "configure_view"):  # asking Altair would load it for a table too
        raise TypeError(f"explore shows a DataFrame or an Altair chart, not {type(result).__name__}")
    given = {"layer": layer, "gold": gold, "start_from": start_from}
    return Explorer(corpus, result, given, readonly=readonly, who=who)
