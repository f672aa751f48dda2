from .chart import ChartWidget as ChartWidget
from .editor import AlignmentWidget as AlignmentWidget
from .editor_corpus import Editor as Editor
from .explore import Explorer as Explorer
from .review import Review as Review
from .lesson import LessonScreen as LessonScreen
