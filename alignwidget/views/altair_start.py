"""Spares the first chart a wait of two seconds.

Altair imports jsonschema, which imports rfc3987_syntax if it is installed, as it is beside JupyterLab. That
builds dozens of parsers as it loads, to check a format that Vega-Lite's schema does not use.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

_SLOW = "rfc3987_syntax"


def load_jsonschema() -> None:
    """Import jsonschema with all of its checks, leaving those parsers until an IRI is checked."""
    if "jsonschema" in sys.modules or _SLOW in sys.modules or not find_spec(_SLOW):
        return
    stand_in = sys.modules[_SLOW] = ModuleType(_SLOW)
    vars(stand_in)["is_valid_syntax"] = lambda *given: import_module(_SLOW).is_valid_syntax(*given)
    try:
        import_module("jsonschema")
    finally:
        del sys.modules[_SLOW]
