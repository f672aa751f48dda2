"""Where shards run: on this machine's threads, or on a Dask cluster."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from tqdm import tqdm

from alignwidget.core.errors import InputError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    """Runs a function on many items and gives the results in order. With a `client`, Dask runs it."""

    threads: int | None = None
    client: Any = None

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"threads must be 1 or more, not {self.threads}")

    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Iterator[Result]:
        """Yield ``function(shared, item)`` for each item. `shared` travels to each worker once."""
        if self.client is None:
            threads = self.threads or _processors()
            with ThreadPoolExecutor(threads) as pool:
                yield from _in_order(lambda item: pool.submit(function, shared, item), items, 2 * threads)
        else:
            held = self._submit(_unbox, _Box(shared))
            ahead = 4 * max(1, sum(self.client.nthreads().values()))
            yield from _in_order(lambda item: self._submit(_call, function, held, _Box(item)), items, ahead)

    def _submit(self, *task: Any) -> Any:
        # Data goes inside tasks, and is not scattered: only so can the scheduler give it to
        # another worker when the one that held it dies. Dask warns against just that.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(*task, pure=False)


@dataclass(eq=False)
class _Box:
    """Keeps Dask from taking apart the tuples inside."""

    content: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return _Box, (self.content,)


def _unbox(box: _Box) -> Any:
    return box.content


def _call(function: Any, shared: Any, item: _Box) -> Any:
    return function(shared, item.content)


def progress_bar(shown: bool, what: str, pairs: int) -> "tqdm[Any]":
    """A bar on standard error that appears only if the work lasts."""
    return tqdm(
        desc=what, total=pairs, unit="pair", unit_scale=True, delay=0.5, leave=False, disable=not shown
    )


def _processors() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _in_order(submit: Callable[[Any], Any], items: Iterable[Any], ahead: int) -> Iterator[Any]:
    """Keep only `ahead` items under way, so that results do not pile up and an interrupt is prompt."""
    waiting: deque[Any] = deque()
    try:
        for item in items:
            waiting.append(submit(item))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


@contextmanager
def connect(scheduler: Any = None, threads: int | None = None) -> Iterator[Workers]:
    """Workers for a Dask scheduler's address, a Dask client, or with None this process alone."""
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            try:
                from distributed import Client
            except ImportError as error:
                raise InputError('a scheduler needs the dask extra: pip install ".[dask]"') from error
            try:
                client = Client(scheduler, set_as_default=False)  # type: ignore[no-untyped-call]
            except (OSError, ValueError) as error:
                raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
            scheduler = stack.enter_context(client)
        yield Workers(threads, scheduler)
