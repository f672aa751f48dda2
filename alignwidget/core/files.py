"""Writing a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, with the same suffixes, that replaces `path` only if the block succeeds."""
    given = Path(path)
    if given.exists() and not given.is_file():
        yield given  # a pipe or a device such as /dev/stdout must be written, not replaced
        return
    final = given.resolve()
    scratch = final.with_name(f".{os.urandom(4).hex()}.{final.name}")
    try:
        yield scratch
        if final.exists():
            shutil.copymode(final, scratch)
        scratch.replace(final)
    except OSError as error:
        if error.filename in (scratch, str(scratch)):
            error.filename = str(given)
        raise
    finally:
        if scratch.exists():
            scratch.unlink()
