from .loop import LearningLoop as LearningLoop
from .loop import Round as Round
from .scorer import Scorer as Scorer
