"""Lemmas, parts of speech and other labels for tokens, from CoNLL-U or from tag files."""

import re
from collections.abc import Iterator
from typing import Any

from alignwidget.core.corpus import Corpus
from alignwidget.core.errors import InputError
from alignwidget.core.files import PathLike
from alignwidget.core.progress import working
from alignwidget.core.text import Text

from .disk import File
from .messages import quote
from .sentences import TextBuilder, folded

FIELDS = {"lemma": "lemma", "pos": "upos", "xpos": "xpos", "deprel": "deprel"}
"""The attributes that CoNLL-U gives, with the field of each."""

Words = list[list[Any]]
"""The tokens of a sentence, each as its form followed by the words that it stands for."""


def is_conllu(file: File) -> bool:
    rows = [line for line in file.head if not line.startswith("#")]
    return bool(rows) and rows[0].count("\t") == 9 and re.match(r"1(?:-[0-9]+)?\t", rows[0]) is not None


def _sentences(file: File) -> Iterator[tuple[int, Words, Words]]:
    """Each sentence's first line, its words, and its tokens, where one such as French "du" has two words."""
    import conllu

    block: list[str] = []
    for number, line in enumerate([*file, ""], 1):
        if line.strip():
            if not line.startswith("#") and line.rstrip("\t ").count("\t") != 9:
                raise file.error(f"{quote(line)} does not have CoNLL-U's ten columns, between tabs.", number)
            block.append(line)
            continue
        start, text, block = number - len(block), "\n".join(block), []
        try:
            rows = list(conllu.parse_token_and_metadata(text)) if text else []
        except (conllu.exceptions.ParseException, ValueError) as error:
            raise file.error(f"the sentence is not sound CoNLL-U ({error}). Correct it.", start) from None
        words, tokens, covered = [], list[list[Any]](), 0
        for row in rows:
            if isinstance(row["id"], int):
                words.append([row["form"], row])
                if row["id"] <= covered:
                    tokens[-1].append(row)
                else:
                    tokens.append(words[-1])
            elif row["id"] and row["id"][1] == "-":
                tokens.append([row["form"]])
                covered = row["id"][2]
        if words:
            yield start, words, tokens


def _labels(sentences: list[Words]) -> dict[str, Text]:
    found = {
        name: Text.from_sentences(
            ["+".join(row.get(field) or "_" for row in token[1:]) or "_" for token in each]
            for each in sentences
        )
        for name, field in FIELDS.items()
    }
    return {name: labels for name, labels in found.items() if "".join(labels.vocabulary).strip("_+")}


def read_conllu(file: File) -> tuple[Text, dict[str, Text]]:
    """The words of a CoNLL-U file, and their attributes."""
    sentences = [words for _, words, _ in _sentences(file)]
    try:
        return Text.from_sentences([word[0] for word in each] for each in sentences), _labels(sentences)
    except InputError as error:
        raise file.error(error.cause) from None


def _from_conllu(file: File, text: Text) -> dict[str, Text]:
    found, matched = _sentences(file), list[Words]()
    for pair, ours in enumerate(text):
        if not ours:  # CoNLL-U has no empty sentence
            matched.append([])
            continue
        if (sentence := next(found, None)) is None:
            raise file.error(f"the file ends before pair {pair}. It needs every sentence.", file.n_lines)
        line, *readings = sentence
        wanted = [folded(token) for token in ours]
        fitting = [each for each in readings if [folded(token[0]) for token in each] == wanted]
        if not fitting:
            theirs = [word[0] for word in readings[0]]
            at = next((k for k, (a, b) in enumerate(zip(wanted, theirs, strict=False)) if a != folded(b)), 0)
            raise file.error(
                f"the sentence has {quote(' '.join(theirs[at:]))} where pair {pair} has "
                f"{quote(' '.join(ours[at:]))}. Run the tagger on the corpus's own tokens.",
                line,
            )
        matched.append(fitting[0])
    if extra := next(found, None):
        raise file.error(
            f"the corpus ends before this sentence, after {len(text):,} pairs. Remove it.", extra[0]
        )
    return _labels(matched)


def _from_tags(file: File, text: Text) -> Text:
    builder = TextBuilder(file)
    for first, batch in file.batches():
        builder.add([line.replace("\t", " ") for line in batch], first)
    labels = builder.build()
    if len(labels) != len(text):
        raise file.unequal("the text", len(labels), len(text))
    if (bad := labels.lengths != text.lengths).any():
        k = int(bad.argmax())
        cause = f"{quote(file.line(k + 1))} has {labels.lengths[k]} labels for the {text.lengths[k]} tokens"
        raise file.error(f"{cause} of {quote(' '.join(text[k]))}. Give each token one.", k + 1)
    return labels


@working("Reading")
def add_attributes(
    corpus: Corpus,
    *,
    source: PathLike | None = None,
    target: PathLike | None = None,
    name: str = "pos",
    encoding: str = "utf-8",
) -> None:
    """Put labels for the tokens of one side or both into `corpus.attributes`.

    A CoNLL-U file gives "lemma", "pos", "xpos" and "deprel". Any other file has a line for each sentence
    and a label for each token, and gives the attribute `name`.
    """
    found: list[dict[str, Text]] = []
    for path, text in ((source, corpus.source), (target, corpus.target)):
        if path is None:
            found.append({})
            continue
        file = File(path, encoding)
        found.append(_from_conllu(file, text) if is_conllu(file) else {name: _from_tags(file, text)})
    for each in found[0] | found[1]:
        old = corpus.attributes.get(each, (None, None))
        corpus.attributes[each] = (found[0].get(each, old[0]), found[1].get(each, old[1]))
