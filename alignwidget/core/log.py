"""The edit log, which undo, saving and the study of effort all read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from .edits import Edit
from .marks import Mark, Origin
from .progress import progress

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["do", "undo", "redo", "view", "layer"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One entry of the log. The changes of one action are adjacent, share a `step`, and undo together.

    A `view` changes nothing: it records that a pair was open, and for how long. A `layer` entry
    records that a whole layer was set or deleted; it has no pair, and undo stops at it. If that changed
    pairs which someone had edited, a step with the action `overwrite` follows, whose undo restores them.
    """

    step: str
    kind: Kind
    layer: str
    pair: int | None
    edit: Edit
    inverse: Edit
    """The edit that takes this one back. It holds the marks as they were, with their origins."""
    who: str
    when: float
    """Seconds since 1970, UTC."""
    seconds: float = 0.0
    """Active time on the pair since its previous entry."""
    gold_visible: bool = False
    reverts: str | None = None
    """The step that an undo or a redo takes back."""


class Log:
    """Changes in the order in which they were made. A project file has a subclass that reads the disk."""

    def __init__(self, changes: Iterable[Change] = ()) -> None:
        self._changes: list[Change] = []
        self._steps: set[str] = set()
        self._by_pair: dict[tuple[str, int | None], list[Change]] = {}
        self.extend(changes)

    def extend(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._changes.append(change)
            self._steps.add(change.step)
            self._by_pair.setdefault((change.layer, change.pair), []).append(change)

    def select(self, layer: str | None = None, *, newest_first: bool = False) -> Iterator[Change]:
        """The changes of one layer, or of all."""
        changes = reversed(self._changes) if newest_first else self._changes
        return (change for change in changes if layer in (None, change.layer))

    def of_pair(self, layer: str, pair: int) -> list[Change]:
        """The changes of one pair in one layer."""
        return list(self._by_pair.get((layer, pair), ()))

    def has_step(self, step: str) -> bool:
        return step in self._steps

    def opened(self, layer: str) -> set[int]:
        """The pairs that someone has opened or edited for this layer."""
        return {change.pair for change in self.select(layer) if change.pair is not None}

    def edited_with_gold(self, layer: str) -> set[int]:
        """The pairs that were edited while their gold was on screen."""
        seen = (c for c in self.select(layer) if c.gold_visible and c.kind != "view")
        return {change.pair for change in seen if change.pair is not None}

    def __len__(self) -> int:
        return len(self._changes)

    def __iter__(self) -> Iterator[Change]:
        return self.select()

    def __repr__(self) -> str:
        return f"<Log: {len(self):,} changes>"

    def next_to_revert(self, layer: str, kind: Literal["undo", "redo"]) -> list[Change]:
        """The changes, newest first, that an undo or a redo would take back."""
        reverted = set()
        edits = (change for change in self.select(layer, newest_first=True) if change.kind != "view")
        for step, group in groupby(edits, lambda change: change.step):
            changes = list(group)
            found = changes[0].kind
            if found == "layer" or (found == "do" and kind == "redo"):
                break
            if step not in reverted and (found == "undo") == (kind == "redo"):
                return changes
            reverted.add(changes[0].reverts)
        return []

    def to_frame(self, layer: str | None = None) -> "pd.DataFrame":
        """A row for each change, with the numbers of word links that it added and removed."""
        import pandas as pd

        plain = ["step", "kind", "layer", "pair", "who", "when", "seconds", "gold_visible"]
        counted = ["added", "removed", "added_prealigned", "removed_prealigned"]
        rows = [
            (*(getattr(c, name) for name in plain), c.edit.action, c.edit.status, *_link_counts(c))
            for c in progress(self.select(layer), "Reading the log", len(self), unit="changes")
        ]
        frame = pd.DataFrame(rows, columns=[*plain, "action", "status", *counted])
        frame["when"] = pd.to_datetime(frame["when"], unit="s", utc=True)
        return frame.astype({"pair": "Int64"})


def _link_counts(change: Change) -> tuple[int, int, int, int]:
    def new_links(edit: Edit, other: Edit) -> list[Mark]:
        return [m for cell, m in edit.marks.items() if m and None not in cell and not other.marks.get(cell)]

    def prealigned(marks: list[Mark]) -> int:
        return sum(mark.origin is not Origin.MANUAL for mark in marks)

    added, removed = new_links(change.edit, change.inverse), new_links(change.inverse, change.edit)
    return len(added), len(removed), prealigned(added), prealigned(removed)
