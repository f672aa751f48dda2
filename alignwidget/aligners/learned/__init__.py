"""The learned link scorer, and the loop in which it learns from an annotator."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
