"""From a corpus to a layer of proposed links."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from operator import add
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError, notify
from alignwidget.core.files import PathLike
from alignwidget.core.layer import Layer
from alignwidget.core.marks import Status
from alignwidget.core.shapes import reshape, surplus
from alignwidget.core.table import LinkTable
from alignwidget.core.text import Text

from . import heuristics
from .choice import Choice
from .decoder import Objective, choose_threshold, decode
from .jit import announcing_compilation
from .saved import SavedRun
from .statistical.model import Direction, StatisticalModel
from .statistical.settings import Method
from .statistical.shards import MAX_WORDS
from .word_lists import WordList
from .workers import Workers, connect, progress_bar

if TYPE_CHECKING:
    from .learned import Scorer

#: With fewer tokens of training text (about 100 pairs) and no word list, only links this `SAFE` are proposed.
FEW_TOKENS = 2_000
SAFE = 0.8
_SCORED_PAIRS = 256


def prealign(
    corpus: Corpus,
    *,
    model: Literal["statistical", "neural"] | None = None,
    optimize: Objective | None = None,
    precision: float | None = None,
    threshold: float | None = None,
    work_weight: float | None = None,
    learn_from: Layer | str | None = None,
    scorer: "Scorer | PathLike | None" = None,
    encoder: PathLike | None = None,
    extra: Corpus | Iterable[Corpus] = (),
    word_list: WordList | None = None,
    method: Method | None = None,
    direction: Direction | None = None,
    symmetrize: heuristics.Heuristic | None = None,
    agreement: bool | None = None,
    load_model: StatisticalModel | PathLike | None = None,
    train_further: bool = False,
    save_model: PathLike | None = None,
    save_scorer: PathLike | None = None,
    threads: int | None = None,
    scheduler: Any = None,
    progress: bool = True,
) -> Layer:
    """Propose links for every pair, each with its probability, in the shape of the corpus's scheme.

    >>> corpus["prealignment"] = aw.prealign(corpus)

    Args:
        model: "statistical", the default, learns from the text alone. "neural" needs the extra of that name.
        optimize: the score whose expectation is maximised: "f0.5" (the default), "f1" or "work".
        precision: keep only so many links that at least this share is expected to be right.
        threshold: keep the links of at least this probability, instead.
        work_weight: what a wrong link costs where a missing one costs 1. The default is 2.
        learn_from: a layer, or its name, whose done pairs show what is wanted.
        scorer: what was learned on another corpus, or the file that `save_scorer` wrote.
        encoder: a folder or hub name that holds the neural model's encoder.
        extra: more parallel text in the same languages, to train on and not to align.
        word_list: known translations: pairs, a dict, or a DataFrame with columns source and target.
        method: "default", "ibm1", "ibm2", "hmm", "fertility", or "classic" (trained apart, then intersected).
        direction: "forward" gives each target token at most one link, and "reverse" each source token.
        symmetrize: combine the two directions' best links by this heuristic, not by probability.
        agreement: whether the directions train each other. By default they do when both are used.
        load_model: align with this model, without training. A file also brings its run's options.
        train_further: first add this text to the loaded model.
        save_model: write the model, the scorer and the options to this file.
        threads: how many to use; all processors by default. The links do not depend on it.
        scheduler: a Dask scheduler's address, or a client, to run the shards on.
    """
    if not isinstance(corpus, Corpus):
        raise TypeError(f"prealign takes a Corpus, as aw.read returns, not {type(corpus).__name__}")
    if model not in (None, "statistical", "neural"):
        raise InputError(f"model must be 'statistical' or 'neural', not {model!r}")
    choice = Choice(
        direction=direction,
        symmetrize=symmetrize,
        optimize=optimize,
        precision=precision,
        threshold=threshold,
        work_weight=work_weight,
    )
    helps: dict[str, Any] = {
        "extra": [extra] if isinstance(extra, Corpus) else list(extra),
        "word_list": word_list,
    }
    saved = _loaded(
        load_model, method, agreement, train_further, bool(helps["extra"]) or word_list is not None
    )
    if saved and not choice.given:
        choice = saved.choice
    method = saved.statistics.method if saved else method or "default"
    if method == "classic" and not (choice.one_way or choice.has_goal or choice.symmetrize):
        choice = replace(choice, symmetrize="intersection")
    reviewed = corpus[learn_from] if isinstance(learn_from, str) else learn_from
    learned = _scorer(model, scorer, encoder, saved, wanted=reviewed is not None)
    if learned and (choice.one_way or choice.symmetrize or method != "default" or agreement is False):
        raise InputError("a learned scorer reads the default method, trained by agreement in both directions")
    if save_scorer is not None and not learned:
        raise InputError("there is no scorer to save: give reviewed links to learn from")
    _report_left_out(corpus)

    with connect(scheduler, threads) as workers, announcing_compilation():
        how: dict[str, Any] = {"workers": workers, "progress": progress}
        if saved is None:
            together = False if agreement is None and choice.one_way else agreement
            statistics = StatisticalModel.train(corpus, method=method, agreement=together, **helps, **how)
        else:
            statistics = (
                saved.statistics.train_further(corpus, **helps, **how) if train_further else saved.statistics
            )
        if learned and reviewed is not None:
            learned = learned.learn(corpus, reviewed, statistics, progress=progress)
        unchanged = not train_further and reviewed is None and scorer is None and model is None
        fixed = saved.threshold if saved and unchanged and choice == saved.choice else None
        if learned:
            candidates = _scored(corpus, statistics, learned, workers, progress)
            layer = decode(corpus, candidates, **_at(choice, fixed))
        else:
            few = len(corpus) > 0 and statistics.tokens < FEW_TOKENS and word_list is None
            layer = _statistical_layer(corpus, statistics, choice, fixed, few, how)

    layer.info = {
        "model": learned.model if learned else "statistical",
        "method": method,
        **layer.info,
        **choice.given,
    }
    if save_model is not None:
        SavedRun(statistics, choice, layer.threshold, learned.to_arrays() if learned else {}).save(save_model)
    if learned and save_scorer is not None:
        learned.save(save_scorer)
    return layer


def _loaded(
    model: StatisticalModel | PathLike | None,
    method: str | None,
    agreement: bool | None,
    further: bool,
    helped: bool,
) -> SavedRun | None:
    if model is None:
        if further:
            raise InputError("further training needs a model to load")
        return None
    saved = SavedRun(model) if isinstance(model, StatisticalModel) else SavedRun.load(model)
    if method not in (None, saved.statistics.method):
        raise InputError(f"the loaded model's method is {saved.statistics.method}, not {method}")
    if agreement not in (None, saved.statistics.settings.alone < 1):
        raise InputError(f"the loaded model was trained {'apart' if agreement else 'by agreement'}")
    if helped and not further:
        raise InputError("a loaded model takes extra text or a word list only if it is trained further")
    return saved


def _scorer(
    model: Any,
    given: "Scorer | PathLike | None",
    encoder: PathLike | None,
    saved: SavedRun | None,
    wanted: bool,
) -> "Scorer | None":
    """The learned scorer that this run starts from, if it needs one."""
    stored = saved.scorer if saved else None
    if not (wanted or stored or model == "neural" or given is not None):
        if encoder is not None:
            raise InputError("an encoder was given, but only the neural model uses one")
        return None
    from .learned import Scorer

    if given is not None:
        scorer = given if isinstance(given, Scorer) else Scorer.load(given, encoder=encoder)
    elif stored:
        scorer = Scorer.from_arrays(stored, encoder=encoder)
    else:
        scorer = Scorer.shipped(model or "statistical", encoder=encoder)
    if model not in (None, scorer.model):
        raise InputError(f"the loaded scorer belongs to the {scorer.model} model, not the {model} one")
    return scorer


def _report_left_out(corpus: Corpus) -> None:
    m, n = corpus.source.lengths, corpus.target.lengths
    if len(empty := np.flatnonzero(m * n == 0)):
        pairs = "1 pair has" if len(empty) == 1 else f"{len(empty):,} pairs have"
        notify(f"{pairs} an empty side and so no links; the first is line {empty[0] + 1}")
    if len(long := np.flatnonzero(np.maximum(m, n) > MAX_WORDS)):
        notify(
            f"line {long[0] + 1} has {max(m[long[0]], n[long[0]]):,} words on one side, and the limit is "
            f"{MAX_WORDS:,} words. Pairs so long ({len(long):,} in all) get no links. Split them."
        )


def _at(choice: Choice, threshold: float | None) -> dict[str, Any]:
    return choice.goal if threshold is None else {"threshold": threshold}


def _statistical_layer(
    corpus: Corpus,
    statistics: StatisticalModel,
    choice: Choice,
    threshold: float | None,
    few: bool,
    how: dict[str, Any],
) -> Layer:
    by_probability = not choice.symmetrize and (choice.has_goal or not choice.one_way)
    cautious = by_probability and choice.threshold is None and few
    if few:
        notify(
            f"{statistics.tokens:,} tokens are too few to learn from, so "
            f"{'only the safest links are proposed' if cautious else 'many links will be wrong'}. "
            "Better: the neural model (--model neural), which needs no training text; more parallel text "
            "(--extra); a word list (--word-list); or a model trained on other text (--load-model)."
        )
    if not by_probability:
        forward, reverse = statistics.best_links(corpus, **how)
        if choice.symmetrize:
            table = heuristics.symmetrize(forward, reverse, choice.symmetrize)
        else:
            table = forward if choice.direction == "forward" else reverse
        return Layer(corpus.source, corpus.target, reshape(table, corpus.scheme.shape))
    direction: Any = choice.direction or "both"
    candidates = statistics.candidates(corpus, direction=direction, **how)
    if choice.one_way:
        candidates = candidates.where(~surplus(candidates, "target" if direction == "forward" else "source"))
    if cautious and threshold is None:
        goal = {name: value for name, value in choice.goal.items() if name != "threshold"}
        threshold = max(choose_threshold(candidates.probability, **goal), SAFE)
    return decode(corpus, candidates, **_at(choice, threshold))


def _scored(
    corpus: Corpus, statistics: StatisticalModel, scorer: "Scorer", workers: Workers, progress: bool
) -> LinkTable:
    if workers.client is None or not len(corpus):
        return _score_part((scorer, statistics), (corpus.source, corpus.target), progress)
    parts = np.split(np.arange(len(corpus)), range(_SCORED_PAIRS, len(corpus), _SCORED_PAIRS))
    texts = ((corpus.source.take(part), corpus.target.take(part)) for part in parts)
    tables = []
    with progress_bar(progress, "Scoring links", len(corpus)) as bar:
        for table in workers.map(_score_part, (scorer, statistics), texts):
            tables.append(table)
            bar.update(table.n_pairs)
    while len(tables) > 1:  # In pairs, so that no row is copied more than log(n) times.
        tables = [reduce(add, tables[k : k + 2]) for k in range(0, len(tables), 2)]
    return tables[0]


def _score_part(
    models: tuple["Scorer", StatisticalModel], texts: tuple[Text, Text], progress: bool = False
) -> LinkTable:
    short = np.flatnonzero(np.maximum(texts[0].lengths, texts[1].lengths) <= MAX_WORDS)
    table = models[0].candidates(Layer(*texts), models[1], short, progress=progress)
    return replace(table, status=np.full(table.n_pairs, Status.PROPOSED.code, np.int8))
