"""Refusing an output before the work, not after it."""

from collections.abc import Iterable
from contextlib import suppress

from .errors import InputError
from .files import PathLike, as_path, atomic_path


class _Rehearsed(Exception):
    """Leaves a write before it replaces anything."""


def check_destinations(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None] = ()) -> None:
    """Raise what writing each of the outputs would raise, and refuse one that is also an input."""
    taken = {path.resolve() for given in inputs if given and (path := as_path(given)).is_file()}
    for path in (as_path(given) for given in outputs if given is not None and str(given) != "-"):
        if not path.absolute().parent.is_dir():
            raise InputError(f"there is no folder {path.parent}", path)
        if path.is_dir():
            raise InputError("this is a folder. Name a file in it.", path)
        if path.resolve() in taken:
            raise InputError("this file is an input or another output. Choose another name.", path)
        taken.add(path.resolve())
        with suppress(_Rehearsed), atomic_path(path) as scratch:
            if not scratch.exists():
                scratch.touch()
            raise _Rehearsed
