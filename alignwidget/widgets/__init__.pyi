from .chart import ChartWidget as ChartWidget
from .editor import AlignmentWidget as AlignmentWidget
from .editor_corpus import Editor as Editor
from .review import Review as Review
