"""The paper's Figures 1, 2 and 6: an abstract beside its summary, each sentence in its section's colour."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from sectionwise.report.palette import COLOURS, SHORT_NAMES, tint
from sectionwise.sections.labels import Labelled

_LINE_INCHES = 0.19
_CHARACTERS = 70
# A heading (with no section), or a run of sentences of one section.
Block = tuple[str | None, str]


def plot_side_by_side(item: Labelled, section: str | None = None) -> Figure:
    """The whole review or, as in Figure 1, one section of it."""
    abstract = [(s.section.value, s.section.value, s.text) for s in item.review.abstract]
    pls = [(s.heading, label.section.value, s.text) for s, label in zip(item.review.pls, item.labels, strict=True)]
    columns = [_blocks([row for row in rows if section in (None, row[1])]) for rows in (abstract, pls)]
    title = textwrap.fill(item.review.title or item.review.id, 110)
    top = title.count("\n") * 1.3 + 4.2
    height = top + max(sum(text.count("\n") + 1.6 for _, text in column) for column in columns) + 0.4
    figure = Figure(figsize=(11.5, height * _LINE_INCHES))
    axes = figure.add_axes((0.01, 0, 0.98, 1), xlim=(0, 2), ylim=(height, 0))
    axes.set_axis_off()
    axes.text(0, 0.5, title, va="top", fontsize=12, weight="bold", parse_math=False)
    for left, name, column in zip((0, 0.96), ("Abstract", "Plain-language summary"), columns, strict=True):
        axes.text(left, top - 0.7, name, fontsize=11, weight="bold", color="#444444")
        _draw_column(axes, column, left, top, name_sections=bool(left))
    return figure


def _blocks(sentences: Sequence[tuple[str | None, str, str]]) -> list[Block]:
    blocks: list[Block] = []
    for heading, under in groupby(sentences, key=lambda sentence: sentence[0]):
        if heading:
            blocks.append((None, textwrap.fill(heading, _CHARACTERS - 8)))
        for section, run in groupby(under, key=lambda sentence: sentence[1]):
            blocks.append((section, textwrap.fill(" ".join(text for *_, text in run), _CHARACTERS)))
    return blocks


def _draw_column(axes: Axes, blocks: Sequence[Block], left: float, top: float, name_sections: bool) -> None:
    for section, text in blocks:
        lines = text.split("\n")
        if section:
            width = 1.04 if name_sections else 0.92
            axes.add_patch(Rectangle((left, top), width, len(lines) + 0.3, color=tint(section), linewidth=0))
            axes.add_patch(Rectangle((left, top), 0.012, len(lines) + 0.3, color=COLOURS[section], linewidth=0))
            if name_sections:
                axes.text(
                    left + width - 0.01, top + 0.9, SHORT_NAMES[section], ha="right", fontsize=7.5, style="italic"
                )
        for number, line in enumerate(lines):
            place = (left + 0.024, top + number + 0.9) if section else (left, top + number + 1.2)
            axes.text(*place, line, fontsize=9, weight="normal" if section else "bold", parse_math=False)
        top += len(lines) + 0.6
