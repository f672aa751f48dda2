"""Any result beside the matrix: each row and each mark opens its sentences."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import altair as alt
import anywidget
import pandas as pd

from alignwidget import analysis, views
from alignwidget.analysis.results import PLACE, as_frame
from alignwidget.analysis.treating import AS_USUAL
from alignwidget.analysis.treatments import LINKED
from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, Notice, StorageError
from alignwidget.core.events import Edited, Event
from alignwidget.views import offline

from .base import bundle
from .chart import ChartHost, Message
from .editor import Editor
from .explore_table import Marks, Table, describe, examples_page, leads

_MOST_TREATMENTS = 30
_LISTS = ("links", "examples", "casebook")
"""The kinds of result whose charts only sum up their rows."""


class Explorer(ChartHost):
    """What `explore` returns. `editor` is the editor on screen; each choice of layers has its own."""

    _esm, _css = bundle("explore.js"), bundle("explore.css")

    editor: Editor = anywidget.WidgetTrait().tag(sync=True)  # type: ignore[assignment]

    def __init__(
        self,
        corpus: Corpus,
        frame: pd.DataFrame | None,
        chart: "alt.TopLevelMixin | None",
        given: Mapping[str, str | None],
        *,
        readonly: bool,
        who: str | None,
    ) -> None:
        self.corpus, self._readonly, self._who = corpus, readonly, who
        self._marks = None if chart is None else Marks(chart)
        frames = [frame] if frame is not None else self._marks.frames if self._marks else []
        self._attrs = dict(frames[0].attrs) if frames else {}
        self._given = {role: name for role, name in given.items() if name is not None}
        self._asked = given["layer"]
        self._tables = {} if frame is None else {"result": Table(frame)}
        self._editors: dict[tuple[str, str | None], Editor] = {}
        self._row: dict[str, Any] = {}
        self._notice, self._about, self._stale, self._moving = "", "", False, False
        self._treated: str | None = None
        """The layer whose last step is our treatment."""
        for name in self._given.values():
            if name not in corpus:
                raise InputError(f"there is no layer {name!r}; this corpus has {list(corpus.layers)}")
        if not corpus.layers:
            raise InputError("this corpus has no layer to show")
        super().__init__(editor=self._editor_for({}))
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
        table = self._tables["result"]
        with self.corpus.lock:
            table.open = range(len(table.frame))[row]
            table.turn_to(int((table.order == table.open).argmax()))
            self._open_rows(table.frame.iloc[[row]])
        self.send({"type": "changed"})

    def _editor_for(self, row: Mapping[str, Any]) -> Editor:
        def first(*names: Any) -> str | None:
            return next((name for name in names if isinstance(name, str) and name in self.corpus), None)

        given, attrs = self._given, self._attrs
        annotators = [name for name in attrs.get("annotators") or () if name in self.corpus]
        gold = first(given.get("gold"), attrs.get("gold"))
        others = [name for name in self.corpus.layers if name != gold]
        named = given.get("layer"), row.get("layer"), row.get("first"), attrs.get("layer")
        layer = first(*named, *annotators, *others, gold)
        assert layer is not None
        start_from = first(given.get("start_from"), attrs.get("start_from"))
        start_from = None if start_from == layer else start_from
        if (layer, gold) not in self._editors:
            shown = {"start_from": start_from, "gold": gold, "annotators": annotators, "who": self._who}
            editor = self._editors[layer, gold] = Editor(self.corpus, layer, readonly=True, **shown)  # type: ignore[arg-type]
            editor.observe(self._follow_pair, "pair")
        self._editors[layer, gold].readonly = self._readonly
        return self._editors[layer, gold]

    def _open_rows(self, rows: pd.DataFrame) -> None:
        places = leads(rows)
        self._tables.pop("places", None)
        if not len(places.pair):
            self._notice = "This row or mark names no pair, so there is nothing to open."
            return
        if places.pair.max() >= len(self.corpus):
            raise InputError(f"the result names pair {places.pair.max()}; is it from another corpus?")
        carried = [
            name for name in ("layer", "first", "treatment", "usual", "length", "match") if name in rows
        ]
        self._row = {name: rows[name].iloc[0] for name in carried if rows[name].nunique() == 1}
        frame = pd.DataFrame({**dict(zip(PLACE, places, strict=True)), **self._row})
        frame.attrs = self._attrs
        self._tables["places"], self._notice, self._about = Table(frame), "", describe(rows)
        self._open_place(0)

    def _open_place(self, place: int) -> None:
        table, result = self._tables["places"], self._tables.get("result")
        pair, i, j = (int(table.frame[name].iloc[place]) for name in PLACE)
        table.open = place
        table.turn_to(place)
        # The editor's own Next goes through the places of this row, or else down the table.
        by_row = len(table.frame) == 1 and result is not None and result.open is not None
        listed = (
            result.frame["pair"].iloc[result.order] if result and by_row and "pair" in result.frame else None
        )
        editor, self._moving = self._editor_for(self._row), True
        try:
            editor.pairs = table.frame["pair"] if listed is None else listed[listed >= 0].dropna().astype(int)
            editor.show(pair, None if i < 0 and j < 0 else (None if i < 0 else i, None if j < 0 else j))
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
        else:
            layer = event.name if event.part == "layer" else None
        before = self._stale, self._treated
        if layer is not None and self._mentions(layer):
            self._stale = True
        if layer == self._treated:
            self._treated = None
        if before != (self._stale, self._treated):
            self.send({"type": "changed"})

    def _mentions(self, layer: str) -> bool:
        named = [self._attrs.get(role) for role in ("layer", "gold", "start_from")]
        named += [*(self._attrs.get("compared") or ()), *(self._attrs.get("annotators") or ())]
        return layer in named or any(layer in shown for shown in self._editors)

    def _treatments(self) -> list[str]:
        frame = self._tables["result"].frame if "result" in self._tables else pd.DataFrame()
        if "treatment" not in frame and self._attrs.get("kind") != "violations":
            return []
        seen = frame["treatment"].dropna().unique()[:_MOST_TREATMENTS] if "treatment" in frame else []
        linked = [name for name in map(str, seen) if name.startswith(LINKED)]
        return [*([AS_USUAL] if "usual" in frame else []), *linked, *analysis.TREATMENTS]

    def _treat(self, treatment: str) -> None:
        rows = self.ticked
        # The hits' own layer, even if the user has since turned the matrix to another.
        layer = self._asked or (None if "layer" in rows else self._attrs.get("layer") or self.editor.layer)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", Notice)
            changed = analysis.apply_treatment(self.corpus, rows, treatment, layer=layer)
        notices = [str(each.message) for each in caught if each.category is Notice]
        self._notice = " ".join([f"Changed {changed:,} hit{'s' * (changed != 1)}.", *notices])
        if changed:
            self._treated = layer or str(rows["layer"].iloc[0])
        for table in self._tables.values():
            table.ticked[:] = False

    def _obey(self, message: Message) -> None:
        table = self._tables.get(message.get("table", ""))
        match message:
            case {"type": "open", "table": "result", "row": int(row)}:
                self.show(row)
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
            case {"type": "undo"} if self._treated:
                self.corpus.refresh()  # a newer step from another kernel must not be undone in its place
                if self._treated:
                    self.corpus.undo(self._treated)
                    self._notice = "The treatment is undone."
            case {"type": "layer", "name": str(name)} if name in self.corpus:
                self._given["layer"] = name
                self._show_again()
            case {"type": "readonly", "on": bool(on)}:
                self._readonly = on
                self._show_again()

    def _show_again(self) -> None:
        if places := self._tables.get("places"):
            self._open_place(places.open or 0)
        else:
            pair, self.editor = self.pair, self._editor_for(self._row)
            self.editor.show(pair)

    def _state(self) -> dict[str, Any]:
        """`State` in js/src/explore/wire.ts types it."""
        result, places = self._tables.get("result"), self._tables.get("places")
        listed = None
        if places and (len(places.frame) > 1 or result is None or result.open is None):
            listed = places.to_json(examples_page(self.corpus, places))
        ticked = self.ticked
        return {
            "type": "state",
            "has_chart": self._marks is not None,
            "table_first": bool(result and (self._treatments() or self._attrs.get("kind") in _LISTS)),
            "result": result and result.to_json(),
            "places": listed,
            "about": self._about,
            "layers": self.corpus.layers,
            "layer": self.editor.layer,
            "gold": self.editor.gold,
            "readonly": self._readonly,
            "treatments": self._treatments(),
            "hits": len(leads(ticked).pair),
            "can_undo": self._treated is not None,
            "stale": self._stale,
            "notice": self._notice,
        }

    def _receive(self, message: Message) -> None:
        if message.get("type") == "spec" and self._marks:
            self.send({"type": "spec", "spec": self._marks.spec})
            return
        with self.corpus.lock:
            try:
                self._obey(message)
            except (InputError, StorageError) as error:
                self._notice = f"Nothing was changed: {error}"
            self.send(self._state())

    def _still(self) -> str:
        if self._marks:
            return offline.picture(self._marks.spec)
        rows = self._tables["result"].to_json()
        table = pd.DataFrame(rows["cells"], columns=[column["name"] for column in rows["columns"]])
        text = table.map(lambda cell: cell if isinstance(cell, str) else " ".join(cell))
        return text.to_html(index=False, classes="tex2jax_ignore mathjax_ignore") + self.editor._still()

    def close(self) -> None:
        """Close the screen and its editors."""
        if self.comm is not None:
            self._unsubscribe()
            for editor in self._editors.values():
                editor.close()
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
    frame, chart = None, None
    if isinstance(result, pd.DataFrame | pd.Series):
        frame = as_frame(result)
        if any(name is not None and name not in frame for name in frame.index.names):
            frame = frame.reset_index()
        if "kind" in frame.attrs:
            with suppress(InputError):  # the table still shows when its chart's columns were dropped
                chart = views.chart(frame)
    elif isinstance(result, alt.TopLevelMixin):
        chart = result
    else:
        raise TypeError(f"explore shows a DataFrame or an Altair chart, not {type(result).__name__}")
    given = {"layer": layer, "gold": gold, "start_from": start_from}
    return Explorer(corpus, frame, chart, given, readonly=readonly, who=who)
