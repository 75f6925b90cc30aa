"""A corpus of reviews with their splits and reference labels.

A corpus folder holds `reviews.jsonl` and, if it is to be trained or scored on, `labels.jsonl` and
`human_links.jsonl`. Reviews without labels form the `auto` split.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import accumulate
from json import loads
from pathlib import Path
from typing import Any, Literal

from pydantic import field_validator

from sectionwise.corpus.headings import abstract_section
from sectionwise.corpus.jsonl import Row, find_jsonl, place, read_rows, to_line
from sectionwise.corpus.records import SECTIONS, AbstractSentence, PlsSentence, Reference, Review, Section, Skipped
from sectionwise.corpus.reviews import iter_reviews
from sectionwise.errors import SectionwiseError

SPLITS = ("train", "validation", "test", "paper_test", "auto")
TEST_SPLITS = ("test", "paper_test")


@dataclass(frozen=True)
class Corpus:
    reviews: list[Review]
    references: dict[str, Reference] = field(default_factory=dict)
    human_links: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    skipped: list[Skipped] = field(default_factory=list)

    def split_of(self, review: Review) -> str:
        return self.references[review.id].split if review.id in self.references else "auto"

    def split(self, *names: str) -> list[Review]:
        return [review for review in self.reviews if self.split_of(review) in names]


class _Link(Row):
    to: int


class _Sentence(Row):
    text: str
    heading: str | None = None
    section: Section | None
    second_section: Section | None = None
    links: tuple[_Link, ...] = ()

    @field_validator("section", "second_section", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        return (abstract_section(value) or value or None) if isinstance(value, str) else value


class _LabelRow(Row):
    doi: str
    split: Literal["train", "validation", "test", "paper_test"]
    abstract: list[_Sentence]
    pls: list[_Sentence]


class _HumanLinkRow(Row):
    doi: str
    links: list[tuple[int, int]]


def corpus_files(data: Path) -> dict[str, Path]:
    """The files of a corpus, given its folder, or one file of unlabelled reviews."""
    if data.is_file():
        return {"reviews": data}
    if not data.is_dir():
        raise SectionwiseError(f"{data} does not exist: give a corpus folder, or a .jsonl file of reviews.")
    found = {stem: path for stem in ("reviews", "labels", "human_links") if (path := find_jsonl(data, stem))}
    if "reviews" not in found:
        raise SectionwiseError(f"{data} has no reviews.jsonl: add one, or name a .jsonl file of reviews.")
    return found


def read_corpus(data: Path) -> Corpus:
    """Keep the reviews that have a PLS and the seven standard sections, and give each its labels."""
    files = corpus_files(data)
    kept: dict[str, Review] = {}
    skipped: list[Skipped] = []
    for review in iter_reviews([files["reviews"]]):
        if isinstance(review, Skipped):
            skipped.append(review)
        elif reason := "its id is taken by an earlier record" if review.id in kept else _unfit(review):
            skipped.append(Skipped(review.id, reason))
        else:
            kept[review.id] = review
    if not kept:
        raise SectionwiseError(f"{files['reviews']} has no usable review; the first was left out as {skipped[0]}.")
    references = dict(_read_labels(files["labels"], kept, skipped)) if "labels" in files else {}
    human_links = {}
    for number, row in read_rows(files["human_links"], _HumanLinkRow) if "human_links" in files else ():
        if isinstance(row, Skipped):
            skipped.append(row)
        elif row.doi not in references or not _within(row.links, kept[row.doi]):
            skipped.append(Skipped(place(files["human_links"], number), "its links fit no labelled review"))
        else:
            human_links[row.doi] = row.links
    return Corpus(list(kept.values()), references, human_links, skipped)


def _unfit(review: Review) -> str | None:
    if not review.pls:
        return "it has no plain-language summary"
    if tuple(map(abstract_section, review.abstract_headings)) != SECTIONS:
        return f"its abstract does not have the seven standard sections ({', '.join(review.abstract_headings)})"
    return None


def _within(links: Sequence[tuple[int, int]], review: Review) -> bool:
    return all(0 <= source < len(review.pls) and 0 <= target < len(review.abstract) for source, target in links)


def _read_labels(path: Path, reviews: dict[str, Review], skipped: list[Skipped]) -> Iterator[tuple[str, Reference]]:
    """Yield the references, and give each labelled review the sentence boundaries of its labels."""
    for number, row in read_rows(path, _LabelRow):
        if isinstance(row, Skipped):
            skipped.append(row)
            continue
        if row.doi not in reviews:
            skipped.append(Skipped(place(path, number), f"{row.doi} is not among the usable reviews"))
            continue
        review = _resplit(reviews[row.doi], row)
        links = tuple(tuple(link.to for link in sentence.links) for sentence in row.pls)
        pairs = [(source, target) for source, targets in enumerate(links) for target in targets]
        if not review.pls or not review.abstract or len(review.abstract) < len(row.abstract):
            skipped.append(Skipped(place(path, number), "it needs a PLS, and an abstract with its sections"))
        elif not _within(pairs, review):
            skipped.append(Skipped(place(path, number), "a link points outside the abstract"))
        else:
            reviews[row.doi] = review
            sections = tuple(sentence.section for sentence in row.pls)
            yield row.doi, Reference(row.split, sections, tuple(s.second_section for s in row.pls), links)


def _resplit(review: Review, row: _LabelRow) -> Review:
    def offsets(sentences: Sequence[PlsSentence | _Sentence]) -> list[int]:
        return [0, *accumulate(len("".join(sentence.text.split())) for sentence in sentences)][:-1]

    paragraphs = {at for at, sentence in zip(offsets(review.pls), review.pls, strict=True) if sentence.opens_paragraph}
    pls = (PlsSentence(s.text, s.heading, at in paragraphs) for at, s in zip(offsets(row.pls), row.pls, strict=True))
    abstract = (AbstractSentence(s.section, s.text) for s in row.abstract if s.section)
    return replace(review, abstract=tuple(abstract), pls=tuple(pls))


def save_corpus(corpus: Corpus, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(to_line({"skipped": [asdict(skip) for skip in corpus.skipped], "human_links": corpus.human_links}))
        for review in corpus.reviews:
            reference = corpus.references.get(review.id)
            file.write(to_line({**asdict(review), "reference": reference and asdict(reference)}))


def load_corpus(path: Path) -> Corpus:
    with path.open(encoding="utf-8") as file:
        head = loads(next(file))
        human_links = {doi: [(a, b) for a, b in links] for doi, links in head["human_links"].items()}
        corpus = Corpus([], {}, human_links, [Skipped(**skip) for skip in head["skipped"]])
        for row in map(loads, file):
            abstract = tuple(AbstractSentence(Section(s["section"]), s["text"]) for s in row["abstract"])
            pls = tuple(PlsSentence(**sentence) for sentence in row["pls"])
            headings = tuple(row["abstract_headings"]), tuple(row["pls_headings"])
            corpus.reviews.append(Review(row["id"], row["title"], abstract, pls, *headings))
            if stored := row["reference"]:
                first, second = (tuple(s and Section(s) for s in stored[k]) for k in ("sections", "second_sections"))
                links = tuple(map(tuple, stored["links"]))
                corpus.references[row["id"]] = Reference(stored["split"], first, second, links)
    return corpus
