"""Tokens from raw text: jieba for Chinese, and the Moses rules for languages that are written with spaces."""

import re
from collections.abc import Callable

from alignwidget.core.errors import InputError
from alignwidget.core.text import Text

from .messages import require
from .sentences import sentences

_UNSPACED = {"ja": "Japanese", "th": "Thai", "km": "Khmer", "lo": "Lao", "my": "Burmese", "bo": "Tibetan"}


def _tokenizer(language: str) -> Callable[[str], list[str]]:
    code = re.split("[-_]", language)[0].lower()
    if not re.fullmatch("[a-z]{2}", code):
        raise InputError(f"{language!r} is not a language code of two letters, such as en, ar or zh")
    if code in _UNSPACED:
        raise InputError(f"there is no word segmenter for {_UNSPACED[code]} here; tokenise that side first")
    if code == "zh":
        cut = require("rjieba", "Tokenising Chinese").cut
        return lambda sentence: [token for token in cut(sentence) if token.strip()]
    moses = require("sacremoses", "Tokenising").MosesTokenizer(code)
    return lambda sentence: list(moses.tokenize(sentence, escape=False))


def tokenized(text: Text, language: str | None) -> Text:
    """One side, split into tokens. Without a language it stays as it is."""
    if language is None:
        return text
    from tqdm import tqdm

    tokenize = _tokenizer(language)
    raw = tqdm(sentences(text), f"Tokenising {language}", len(text), unit=" sentences", delay=1, leave=False)
    return Text.from_sentences(map(tokenize, raw))
