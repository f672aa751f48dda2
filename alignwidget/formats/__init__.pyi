from .messages import flags as flags
from .reading import read as read
from .reading import read_links as read_links
from .registry import FORMATS as FORMATS
from .writing import write as write
from .writing import write_links as write_links
