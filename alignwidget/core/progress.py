"""The one progress bar: on standard error, after a second, and gone when the job ends."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

T = TypeVar("T")
_QUIET = ContextVar("quiet", default=False)


@contextmanager
def quiet(on: bool = True) -> Iterator[None]:
    """Show no bars within the block."""
    token = _QUIET.set(on or _QUIET.get())
    try:
        yield
    finally:
        _QUIET.reset(token)


def bar(what: str, total: int | None = None, *, unit: str = "steps", shown: bool = True) -> "tqdm[Any]":
    """A bar to use in a `with` block, and to move with `update(n)`."""
    from tqdm import tqdm

    return tqdm(
        desc=what,
        total=total,
        unit=f" {unit}",
        disable=not shown or _QUIET.get(),
        delay=1,
        leave=False,
        mininterval=0.25,  # a notebook gets each redraw as a message
        position=0,  # and cannot move the cursor, so a bar within another shares its line
    )


def progress(items: Iterable[T], what: str, total: int | None = None, *, unit: str = "steps") -> Iterator[T]:
    """Yield the items, with a bar if they take long."""
    if total is None and hasattr(items, "__len__"):
        total = items.__len__()
    with bar(what, total, unit=unit) as shown:
        for item in items:
            yield item
            shown.update()


def batches(pairs: int, what: str, size: int = 10_000) -> Iterator[slice]:
    """Cut a corpus-wide job into runs of pairs, which bounds its memory and lets Ctrl+C through.

    An empty corpus gives one empty run, so that the results can always be joined.
    """
    with bar(what, pairs, unit="pairs") as shown:
        for start in range(0, max(pairs, 1), size):
            stop = min(start + size, pairs)
            yield slice(start, stop)
            shown.update(stop - start)
