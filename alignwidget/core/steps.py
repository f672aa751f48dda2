"""Turning what a user does into log entries and new states."""

import getpass
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Protocol

from .alignment import Alignment
from .edits import Edit
from .events import Edited
from .layer import Layer
from .log import Change, Kind, Log
from .marks import Status
from .progress import progress

OVERWRITE = "overwrite"
"""The action by which assigning a whole layer changes a pair that someone had edited."""


class Proposer(Protocol):
    """Where a pair that is new to a layer starts from: another layer, as a rule."""

    def proposal(self, pair: int) -> Alignment: ...


def login_name() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "unknown"


@dataclass(kw_only=True)
class Step:
    """One action under way. Nothing has changed until the corpus commits its `event`."""

    layer: str
    who: str
    kind: Kind = "do"
    step: str | None = None
    seconds: float = 0.0
    gold_visible: bool = False
    reverts: str | None = None
    changes: list[Change] = field(default_factory=list)
    states: dict[int, Alignment] = field(default_factory=dict)

    def record(
        self, pair: int | None, edit: Edit, inverse: Edit | None = None, *, timed: bool = True
    ) -> None:
        """Add a log entry. The step's time goes to the first timed one."""
        self.step = self.step or uuid.uuid4().hex
        self.changes.append(
            Change(
                step=self.step,
                kind=self.kind,
                layer=self.layer,
                pair=pair,
                edit=edit,
                inverse=Edit(edit.action) if inverse is None else inverse,
                who=self.who,
                when=time.time(),
                seconds=self.seconds if timed else 0.0,
                gold_visible=self.gold_visible,
                reverts=self.reverts,
            )
        )
        if timed:
            self.seconds = 0.0

    def move(
        self, pair: int, before: Alignment, after: Alignment, action: str, *, timed: bool = True
    ) -> None:
        """Record that a pair goes from one state to another."""
        if after.status is Status.ABSENT:
            after = Alignment(after.source, after.target, status=Status.ABSENT)
        self.record(
            pair, Edit.between(before, after, action), Edit.between(after, before, action), timed=timed
        )
        self.states[pair] = after

    def apply(self, layer: Layer, pair: int, edit: Edit, start_from: Proposer | None) -> None:
        """Record an edit, after copying the proposal in if the pair is new to the layer."""
        before = layer.state(pair)
        if before.status is Status.ABSENT and start_from is not None:
            proposal = start_from.proposal(pair)
            if proposal.status is not Status.ABSENT:
                self.move(pair, before, proposal, "start", timed=False)
                before = proposal
        after = before.apply(edit)
        if edit.status is None and after.status in (Status.ABSENT, Status.PROPOSED):
            after = after.replace(status=Status.STARTED)
        if Edit.between(before, after):
            self.move(pair, before, after, edit.action)

    @property
    def event(self) -> Edited:
        return Edited(self.layer, tuple(self.changes), self.states)


def overwriting(log: Log, name: str, old: Layer, new: Layer, who: str) -> list[Change]:
    """A step whose undo brings back the edited pairs that a new layer would wipe out."""
    edits = (c for c in log.select(name, newest_first=True) if c.kind != "view")
    latest: dict[int, Change] = {}
    for change in takewhile(lambda c: c.edit.action != "delete layer", edits):
        if change.pair is not None:
            latest.setdefault(change.pair, change)
    newest = next(iter(latest.values()), None)
    # A cell that is run twice overwrites twice, and one undo should still be enough.
    again = newest.step if newest and newest.edit.action == OVERWRITE and newest.kind != "undo" else None
    step = Step(layer=name, who=who)
    for pair, change in progress(sorted(latest.items()), "Keeping edits", unit="pairs"):
        work, after = old.state(pair), new.state(pair)
        work = work.apply(change.inverse) if change.step == again else work
        if work.status not in (Status.ABSENT, Status.PROPOSED) and (work, work.status) != (
            after,
            after.status,
        ):
            step.move(pair, work, after, OVERWRITE)
    return step.changes
