"""What the public functions return: lists and DataFrames that can show, print and save themselves."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import pandas as pd

from sectionwise.corpus.jsonl import to_line
from sectionwise.corpus.records import Review, Skipped
from sectionwise.errors import UsageError
from sectionwise.report.page import counted, notebook_view, render_page, worst_first
from sectionwise.report.palette import SHORT_NAMES
from sectionwise.runtime.files import atomic
from sectionwise.sections.labels import Labelled

SUFFIXES = (".jsonl", ".csv", ".html")


class Reviews(list[Review]):
    """A list of reviews, with the records that were left out in `skipped`."""

    def __init__(self) -> None:
        super().__init__()
        self.skipped: list[Skipped] = []

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'review')}, {len(self.skipped)} skipped>"

    def _repr_html_(self) -> str:
        rows = [(review.id, review.title, len(review.abstract), len(review.pls)) for review in self]
        return pd.DataFrame(rows, columns=["id", "title", "abstract sentences", "PLS sentences"]).to_html(max_rows=20)


class _Result(pd.DataFrame):
    """In Jupyter a result shows as the report page. A slice, a query or a copy of it is a plain DataFrame.

    `skipped` lists the records that were left out. `save` writes the result as it was made.
    """

    _metadata: ClassVar[list[str]] = ["_items", "skipped"]
    _COLUMNS: ClassVar[tuple[str, ...]]
    _items: Sequence[Labelled]
    skipped: Sequence[Skipped]

    @classmethod
    def of(cls, items: Sequence[Labelled], skipped: Sequence[Skipped]) -> Self:
        result = cls([row for item in items for row in cls._rows(item)], columns=list(cls._COLUMNS), dtype=object)
        for column, kind in {"pls": "Int64", "abstract": "Int64", "sentence": "int64", "confidence": "float64"}.items():
            if column in result:
                result[column] = result[column].astype(pd.api.types.pandas_dtype(kind))
        result._items, result.skipped = items, skipped
        return result

    @staticmethod
    def _rows(item: Labelled) -> Iterator[tuple[Any, ...]]:
        raise NotImplementedError

    def save(self, path: str | PathLike[str]) -> None:
        """Write .jsonl, .csv or .html. An earlier file stays whole unless the new one is finished."""
        target = Path(path).expanduser()
        check_output(target)
        suffix = target.suffix.lower()
        # Excel takes a CSV for UTF-8 only if it has a byte-order mark.
        with (
            atomic(target) as partial,
            partial.open("w", encoding="utf-8-sig" if suffix == ".csv" else "utf-8", newline="") as file,
        ):
            if suffix == ".jsonl":
                file.writelines(to_line(item.to_json()) for item in self._items)
            elif suffix == ".html":
                file.write(render_page(self._items, self.skipped))
            else:
                rows = (map(_cell, row) for item in self._items for row in self._rows(item))
                csv.writer(file).writerows([self._COLUMNS, *rows])

    def summary(self) -> str:
        what = "finding" if "kind" in self._COLUMNS else "sentence"
        return f"{counted(len(self), what)} in {counted(len(self._items), 'review')}; {len(self.skipped)} skipped."

    def _repr_html_(self) -> str:
        return notebook_view(self._items, self.skipped)


class LabelResult(_Result):
    """One row for each PLS sentence. `links` index the abstract's sentences, best first."""

    _COLUMNS = ("id", "sentence", "heading", "text", "section", "confidence", "second_section", "links")

    @staticmethod
    def _rows(item: Labelled) -> Iterator[tuple[Any, ...]]:
        for row, (sentence, label) in enumerate(zip(item.review.pls, item.labels, strict=True)):
            second, links = label.second_section and label.second_section.value, [link.to for link in label.links]
            yield (
                item.review.id,
                row,
                sentence.heading,
                sentence.text,
                label.section.value,
                label.confidence,
                second,
                links,
            )

    def to_text(self) -> str:
        lines = []
        for item in self._items:
            lines.append(_heading(item))
            for sentence, label in zip(item.review.pls, item.labels, strict=True):
                confidence = "" if label.confidence is None else f"{label.confidence:.2f}"
                lines.append(f"  {SHORT_NAMES[label.section]:<11} {confidence:<4}  {sentence.text}")
            lines.append("")
        return _printable([*lines, self.summary()])


class CheckResult(_Result):
    """One row for each finding. `pls` and `abstract` index the sentences concerned."""

    _COLUMNS = ("id", "kind", "message", "pls", "pls_text", "abstract", "abstract_text")

    @staticmethod
    def _rows(item: Labelled) -> Iterator[tuple[Any, ...]]:
        for finding in item.findings or ():
            ours = None if finding.pls is None else item.review.pls[finding.pls].text
            theirs = None if finding.abstract is None else item.review.abstract[finding.abstract].text
            yield item.review.id, finding.kind, finding.message, finding.pls, ours, finding.abstract, theirs

    def to_text(self) -> str:
        lines = []
        for _, item in worst_first(self._items):
            lines.append(_heading(item))
            for _, kind, message, _, ours, _, theirs in self._rows(item):
                lines.append(f"  {kind}: {message}")
                lines += [f"    {name} {text}" for name, text in (("Summary: ", ours), ("Abstract:", theirs)) if text]
            lines += [""] if item.findings else ["  No findings.", ""]
        return _printable([*lines, self.summary()])


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise UsageError(f"Cannot write {path}: end its name in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}.")
    if path.is_dir():
        raise UsageError(f"{path} is a folder: name a file to write.")
    if path.exists() and any(path.samefile(source) for source in inputs):
        raise UsageError(f"{path} is also an input: write to another file.")


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    if isinstance(value, list):
        return " ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value


def _heading(item: Labelled) -> str:
    return "  ".join(filter(None, [item.review.id, item.review.title]))


def _printable(lines: Iterable[str]) -> str:
    """Control characters in a review must not reach the terminal."""
    controls = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")
    return "\n".join(line.translate(controls) for line in lines)
