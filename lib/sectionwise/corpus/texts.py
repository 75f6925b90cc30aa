"""The texts to score: one a line, or one field of each record of a JSON Lines file."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import AliasChoices, Field

from sectionwise.corpus.jsonl import SUFFIXES, Row, open_text, read_rows
from sectionwise.corpus.records import Skipped
from sectionwise.errors import SectionwiseError


class _Prediction(Row):
    text: str | None = Field(validation_alias=AliasChoices("prediction", "summary"))


class _Reference(Row):
    text: str | None = Field(validation_alias=AliasChoices("reference", "lay_summary"))


class _Source(Row):
    text: str | None = Field(validation_alias=AliasChoices("source", "article"))


_SCHEMAS: dict[str, type[_Prediction | _Reference | _Source]] = {
    "predictions": _Prediction,
    "references": _Reference,
    "sources": _Source,
}


def read_texts(path: Path, role: str) -> list[str]:
    """An empty line is an empty text, and a bad record is an error: skipping either would shift all the rest."""
    if path.name.lower().endswith(SUFFIXES):
        return list(_fields(path, role))
    with open_text(path) as lines:
        return list(lines)


def _fields(path: Path, role: str) -> Iterator[str]:
    for _, row in read_rows(path, _SCHEMAS[role]):
        if isinstance(row, Skipped):
            raise SectionwiseError(f"Cannot read the {role} from {row}.")
        yield row.text or ""
