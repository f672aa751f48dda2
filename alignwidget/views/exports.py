"""Results as tables for a paper, in Markdown and in LaTeX."""

import re
from collections.abc import Callable
from typing import Any

import pandas as pd
from tabulate import tabulate

from alignwidget.analysis.results import PLACES
from alignwidget.core.scores import LABELS

_PERCENTAGES = {*LABELS, "share", "sure_f1", "coarse_f1", "completed_f1", "first_f1", "second_f1"}
_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # After the \\ that ends a row, LaTeX would take a bracket or a star as its argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}


def _cell(name: str, value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{100 * value:.1f}" if name in _PERCENTAGES else f"{value:.3f}"
    return re.sub(r"[\x00-\x1f\x85\u2028\u2029]+", " ", str(value))


def _with_interval(frame: pd.DataFrame, name: str) -> list[str]:
    rows = zip(frame[name], frame["low"], frame["high"], strict=True)
    return [
        "–" if pd.isna(v) else f"{100 * v:.1f} ({100 * a:.1f}, {100 * b:.1f})".replace("-", "−")
        for v, a, b in rows
    ]


def _table(result: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The cells to print, and a note on how they were made."""
    kind, frame, note = result.attrs.get("kind"), result.drop(columns=list(PLACES), errors="ignore"), ""
    if any(frame.index.names):
        frame = frame.reset_index()
    if kind in ("comparison", "significance") and {"metric", "low", "high"} <= set(frame):
        made = result.attrs
        settings = "".join(f", {name}={value}" for name, value in made["options"].items())
        note = (
            f"Percent, on {made['scored']:,} pairs{settings}. In brackets, the {100 * made['confidence']:g}% "
            f"interval from {made['samples']:,} bootstrap samples of the pairs."
        )
        if (frame["metric"] == "work_left").any():
            note += f" In work left, a wrong link costs {made['work_weight']:g} missing ones."
        if kind == "comparison":
            cells = frame.assign(cell=_with_interval(frame, "value"))
            wide = cells.pivot(index="layer", columns="metric", values="cell")
            frame = wide.loc[frame["layer"].unique(), frame["metric"].unique()].reset_index()
        else:
            note += " p is by paired approximate randomization."
            frame = frame.assign(
                difference=_with_interval(frame, "difference"), metric=frame["metric"].map(LABELS)
            )
            frame = frame.drop(columns=["low", "high"])
    return frame, note


def _printed(result: pd.DataFrame, escape: Callable[[str], str], style: str) -> tuple[str, str]:
    frame, note = _table(result)
    headers, columns, sides = [], [], []
    for name, column in frame.items():
        percent = name in _PERCENTAGES and column.dtype.kind == "f"
        headers.append(escape(LABELS.get(str(name), str(name).replace("_", " ")) + " %" * percent))
        columns.append([escape(_cell(str(name), value)) for value in column.tolist()])
        sides.append("right" if column.dtype.kind in "fiu" or name in LABELS else "left")
    rows = list(zip(*columns, strict=True))
    return tabulate(rows, headers, style, disable_numparse=True, colalign=sides if rows else None), note


def _markdown(text: str) -> str:
    # Entities, since a backslash does not keep every dialect from reading a bar or a dollar sign.
    return re.sub(r"[\\`*_<>\[\]|&$~]|:(?=//)", lambda match: f"&#{ord(match[0])};", text)


def to_markdown(result: pd.DataFrame) -> str:
    """A result as a Markdown table. A comparison has a row for each layer, and a note on its method."""
    table, note = _printed(result, _markdown, "pipe")
    return f"{table}\n\n{_markdown(note)}\n" if note else f"{table}\n"


def to_latex(result: pd.DataFrame) -> str:
    """A result as a LaTeX `tabular` that needs the booktabs package. The note on its method is a comment."""
    table, note = _printed(result, lambda text: text.translate(str.maketrans(_LATEX)), "latex_raw")
    rules = iter([r"\toprule", r"\midrule", r"\bottomrule"])
    table = re.sub(r"(?m)^\\hline$", lambda _: next(rules), table)
    return f"% {note}\n{table}\n" if note else f"{table}\n"
