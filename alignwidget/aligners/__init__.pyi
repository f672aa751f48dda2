from .decoder import choose_threshold as choose_threshold
from .decoder import decode as decode
from .heuristics import symmetrize as symmetrize
from .pipeline import prealign as prealign
from .statistical.links import PairMatrices as PairMatrices
from .statistical.model import StatisticalModel as StatisticalModel
from .workers import Workers as Workers
