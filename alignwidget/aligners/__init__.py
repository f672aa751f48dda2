"""Aligners. Each gives link probabilities for a pair; one decoder turns them into links."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
