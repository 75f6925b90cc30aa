"""The reader for reviews as JSON Lines.

A record is `{doi, title, abstract: [{heading, text}], pls: [{heading, text}]}`, and its text is split into
sentences here. Items that have a `section` key, as in labelled sets and in the output of `label`, are
sentences already and keep their boundaries.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import field_validator

from sectionwise.corpus.headings import abstract_section, is_administrative, peel_heading
from sectionwise.corpus.jsonl import SUFFIXES, Row, place, read_rows
from sectionwise.corpus.records import AbstractSentence, PlsSentence, Review, Skipped
from sectionwise.corpus.sentences import split_sentences
from sectionwise.errors import SectionwiseError


class Passage(Row):
    heading: str | None = None
    section: str | None = None
    text: str | None

    @property
    def is_sentence(self) -> bool:
        return "section" in self.model_fields_set


class ReviewRow(Row):
    doi: str | None = None
    id: str | None = None
    title: str | None = None
    pls_title: str | None = None
    abstract: list[Passage] | None = None
    pls: list[Passage] | None = None

    @field_validator("pls", mode="before")
    @classmethod
    def _bare_text(cls, value: Any) -> Any:
        if not isinstance(value, str | list):
            return value
        items = [value] if isinstance(value, str) else value
        return [{"text": item} if isinstance(item, str) else item for item in items]

    @field_validator("abstract", mode="before")
    @classmethod
    def _needs_headings(cls, value: Any) -> Any:
        if isinstance(value, str) and value.strip():
            raise ValueError("one flat text, where a list of {heading, text} is needed")
        return None if isinstance(value, str) else value


def iter_reviews(paths: Iterable[Path]) -> Iterator[Review | Skipped]:
    """Read files, and the JSON Lines files of folders, in order."""
    for path in review_files(paths):
        number = 0
        for number, row in read_rows(path, ReviewRow):
            yield row if isinstance(row, Skipped) else to_review(row, path, number)
        if not number:
            raise SectionwiseError(f"{path} is empty: it should hold one review a line, as JSON.")


def review_files(paths: Iterable[Path]) -> list[Path]:
    found = []
    for path in paths:
        if not path.exists():
            raise SectionwiseError(f"{path} does not exist: check the path.")
        inside = [path]
        if path.is_dir():
            inside = sorted(file for file in path.iterdir() if file.name.lower().endswith(SUFFIXES))
        if not inside:
            raise SectionwiseError(f"{path} holds no .jsonl file: name a file of reviews, or a folder of them.")
        found += inside
    return found


def to_review(row: ReviewRow, path: Path, line: int) -> Review | Skipped:
    abstract, headings = [], []
    for passage in row.abstract or ():
        heading = (passage.section or passage.heading or "").strip()
        if not passage.is_sentence or heading not in headings:
            headings.append(heading)
        if is_administrative(heading) or not (sentences := _sentences(passage)):
            continue
        if (section := abstract_section(heading)) is None:
            return Skipped(place(path, line), f"the abstract heading {heading!r} is none of the seven sections")
        abstract += [AbstractSentence(section, text) for text in sentences]
    pls, pls_headings = _read_pls(row.pls or ())
    if not abstract and not pls:
        return Skipped(place(path, line), "neither `abstract` nor `pls` holds any text")
    name = (row.doi or row.id or "").strip() or f"{path.name}:{line}"
    title = " ".join((row.title or row.pls_title or "").split()) or None
    return Review(name, title, tuple(abstract), pls, tuple(headings), pls_headings)


def _sentences(passage: Passage) -> list[str]:
    text = passage.text or ""
    if passage.is_sentence:
        return [text] if text.strip() else []
    return split_sentences(text)


def _read_pls(passages: Iterable[Passage]) -> tuple[tuple[PlsSentence, ...], tuple[str, ...]]:
    """The sentences, and every heading, whether or not it has text under it."""
    sentences: list[PlsSentence] = []
    headings: list[str] = []
    for passage in passages:
        heading = " ".join((passage.heading or "").split()) or None
        if heading and headings[-1:] != [heading]:
            headings.append(heading)
        if passage.is_sentence:
            sentences += [PlsSentence(text, heading) for text in _sentences(passage)]
            continue
        for line in (passage.text or "").splitlines():
            found, rest = peel_heading(line)
            if found:
                heading = found
                headings.append(found)
            sentences += [PlsSentence(text, heading, at == 0) for at, text in enumerate(split_sentences(rest))]
    return tuple(sentences), tuple(headings)
