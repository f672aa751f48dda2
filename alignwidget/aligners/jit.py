"""How the aligners' Numba kernels are compiled and cached."""

# mypy: disable-error-code="no-untyped-call"

import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from tqdm import tqdm

Function = TypeVar("Function", bound=Callable[..., Any])

_compile: Any = partial(numba.njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)


@cache
def _digest(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return f"{zlib.crc32(b''.join(sources)):08x}"


class _QuickCache(FunctionCache):
    """Loads a kernel without first importing the compiler's library, and SciPy with it.

    That takes a third of a second, about as long as aligning 3,000 pairs, and only compiling needs it.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba notices a change to a function's own file only. Naming the cache entry after the
    # whole folder keeps an upgrade from running stale code that was inlined from another file.
    function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
    compiled = _compile(function)
    # Raised if neither the install folder nor the user's cache folder is writable.
    with suppress(RuntimeError):
        # _QuickCache leans on Numba's insides, so later releases get Numba's own cache.
        compiled._cache = (_QuickCache if numba.version_info.short <= (0, 68) else FunctionCache)(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It must not allocate."""
    return cast(Function, _compile(function, no_cpython_wrapper=True, _nrt=False))


class _Announcer(event.Listener):
    announced = False

    def on_start(self, event: event.Event) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            tqdm.write("Compiling the aligner for this processor (about 10 s, once).", sys.stderr)

    def on_end(self, event: event.Event) -> None:
        pass


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Say so, once, if a kernel has to be compiled inside the block."""
    with event.install_listener("numba:compile", _Announcer()):
        yield
