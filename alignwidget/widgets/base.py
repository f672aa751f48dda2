"""What every screen shares."""

import uuid
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from .still import Still


def bundle(name: str) -> str:
    """A built file's text. Given a path instead, anywidget would keep every widget alive for ever."""
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")


class Screen(Still, anywidget.AnyWidget):
    """A widget that shows a picture where no kernel answers, and leaves nothing behind when closed."""

    _own_id = traitlets.Unicode().tag(sync=True)  # for js/src/shared/slow-start.ts

    def __init__(self, **traits: Any) -> None:
        name = uuid.uuid4().hex
        super().__init__(model_id=name, _own_id=name, **traits)

    def close(self) -> None:
        """Remove every view, and let go of what the widget holds."""
        if self.comm is not None:
            self.layout.close()  # a widget in its own right, which ipywidgets leaves open
        super().close()
