"""Project files at either end of `convert`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from alignwidget import store
from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError
from alignwidget.core.layer import Layer
from alignwidget.core.marks import Origin, Status
from alignwidget.core.text import check_same_text
from alignwidget.formats.content import Content, content_of, to_corpus


def take_layer(path: Path, layer: str | None) -> Content:
    """A project's text, with the layer that is named or is its only one."""
    corpus = store.open(path)
    if layer is None and len(corpus.layers) < 2:
        return content_of(corpus, *(corpus[name] for name in corpus.layers))
    if layer is None or layer not in corpus:
        raise InputError(f"choose one of its layers with --layer: {', '.join(corpus.layers)}", path)
    return content_of(corpus, corpus[layer])


def _proposed(layer: Layer) -> Layer:
    """An aligner's links wait to be confirmed, and their scores serve the threshold slider."""
    table = layer.table
    table = replace(
        table,
        status=np.where(table.usable, np.int8(Status.PROPOSED.code), table.status),
        origin=np.full_like(table.origin, Origin.PROPOSED.code),
    )
    words = table.where(table.is_word)
    scored = words.n_links and ((words.probability >= 0) & (words.probability <= 1)).all()
    extras = {"candidates": words, "threshold": float(words.probability.min())} if scored else {}
    return layer.replace(table=table, **extras)


def put_layer(content: Content, path: Path, project: Corpus | None, name: str, *, overwrite: bool) -> None:
    """Make a project, or add a layer to the one that is there."""
    from alignwidget.store.comparing import same

    corpus = to_corpus(content, name)
    if name == "prealignment" and name in corpus:
        corpus[name] = _proposed(corpus[name])
    if project is None:
        corpus.save(path)
        return
    check_same_text(project, corpus, f"{path} and the input")
    if name not in corpus or (name in project and same("layer", project[name], corpus[name])):
        return
    if name in project and not overwrite and not project[name].has_status("absent", "proposed").all():
        remedy = "Choose another name with --layer, or replace it with --overwrite."
        raise InputError(f"the project has a different layer {name!r} already. {remedy}", path)
    project[name] = corpus[name]
