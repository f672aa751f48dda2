"""What every screen shares."""

from importlib.resources import files

import anywidget

from .still import Still


def bundle(name: str) -> str:
    """A built file's text. Given a path instead, anywidget would keep every widget alive for ever."""
    return files(__package__).joinpath("static", name).read_text(encoding="utf-8")


class Screen(Still, anywidget.AnyWidget):
    """A widget that shows a picture where no kernel answers, and leaves nothing behind when closed."""

    def close(self) -> None:
        """Remove every view, and let go of what the widget holds."""
        if self.comm is not None:
            self.layout.close()  # a widget in its own right, which ipywidgets leaves open
        super().close()
