"""Where the encoder's files are, and whether it can run here."""

import sys
from importlib.util import find_spec
from pathlib import Path

from ...core.errors import InputError

LABSE = "sentence-transformers/LaBSE"

_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


def _has_extra() -> bool:
    return all(find_spec(name) for name in ("torch", "transformers"))


def require_extra() -> None:
    """Refuse at once, with the remedy, where the encoder's libraries are missing."""
    if not _has_extra():
        raise InputError(
            "the neural model needs torch and transformers, which the extra alignwidget[neural] brings. "
            'In alignwidget\'s source folder, run: pip install ".[neural]"'
        )


def _local_folder(name: str) -> str | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return name
    cached = [try_to_load_from_cache(name, file) for file in _FILES]
    return str(Path(str(cached[0])).parent) if all(isinstance(path, str) for path in cached) else None


def is_ready(name: str = LABSE) -> bool:
    """Whether the encoder can be used with nothing to install or download."""
    return _has_extra() and _local_folder(name) is not None


def fetch(name: str) -> str:
    """Give the encoder's folder. The hub is asked only if there is no complete copy here."""
    from huggingface_hub import snapshot_download

    if folder := _local_folder(name):
        return folder
    if name == LABSE:
        # Not a Notice: this must be seen before the wait, whatever is done with warnings.
        print(f"Downloading {LABSE} (1.9 GB, once) from the Hugging Face hub.", file=sys.stderr)
    return snapshot_download(name, allow_patterns=_FILES)
