"""The notebook screens. Their browser halves are built from js/ into static/."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
