"""Corpora to try things on: a small demonstration, and public gold."""

from .demo import demo
from .public import load

__all__ = ["demo", "load"]
