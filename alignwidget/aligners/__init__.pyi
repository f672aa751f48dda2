from . import learned as learned
from .decoder import decode as decode
from .documents import kvec as kvec
from .heuristics import symmetrize as symmetrize
from .pipeline import prealign as prealign
from .statistical.model import StatisticalModel as StatisticalModel
