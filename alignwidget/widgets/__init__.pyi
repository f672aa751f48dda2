from .chart import ChartWidget as ChartWidget
from .editor import Editor as Editor
from .explore import Explorer as Explorer
from .lesson import LessonScreen as LessonScreen
from .review import Review as Review
from .single_pair import AlignmentWidget as AlignmentWidget
