import pytest
from projects import small_corpus


@pytest.fixture
def path(tmp_path):
    """A saved project, with a name that needs escaping in a URI."""
    path = tmp_path / "news 100% #1 的.alignwidget"
    small_corpus().save(path)
    return path
