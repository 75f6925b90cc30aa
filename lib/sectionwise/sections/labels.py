"""A labelled review, and its stored form."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from sectionwise.corpus.records import AbstractSentence, PlsSentence, Review, Section

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Link:
    to: int
    score: float


@dataclass(frozen=True, slots=True)
class Label:
    section: Section
    confidence: float | None = None
    second_section: Section | None = None
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, slots=True)
class Comparison:
    """What the checks work from. Both arrays are [PLS sentences, abstract sentences], from 0 to 1."""

    review: Review
    labels: tuple[Label, ...]
    belief: np.ndarray  # the aligner's probability of each link
    likeness: np.ndarray  # how alike the two sentences are, wherever they stand


@dataclass(frozen=True, slots=True)
class Finding:
    """Something for the writer to look at. `pls` and `abstract` index the sentences concerned, if any."""

    kind: str
    pls: int | None
    abstract: int | None
    message: str


@dataclass(frozen=True, slots=True)
class Labelled:
    """A review with a label for each PLS sentence. `findings` is None unless it was checked."""

    review: Review
    labels: tuple[Label, ...]
    findings: tuple[Finding, ...] | None = None

    def to_json(self) -> dict[str, Any]:
        sentences = zip(self.review.pls, self.labels, strict=True)
        record = {
            "format": FORMAT,
            "id": self.review.id,
            "title": self.review.title,
            "abstract": [asdict(sentence) for sentence in self.review.abstract],
            "pls": [{"text": s.text, "heading": s.heading, **asdict(label)} for s, label in sentences],
        }
        return record if self.findings is None else record | {"findings": [asdict(f) for f in self.findings]}

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> "Labelled":
        abstract = tuple(AbstractSentence(Section(s["section"]), s["text"]) for s in record["abstract"])
        pls = tuple(PlsSentence(s["text"], s["heading"]) for s in record["pls"])
        labels = tuple(
            Label(
                Section(s["section"]),
                s["confidence"],
                s["second_section"] and Section(s["second_section"]),
                tuple(Link(**link) for link in s["links"]),
            )
            for s in record["pls"]
        )
        findings = tuple(Finding(**finding) for finding in record["findings"]) if "findings" in record else None
        return cls(Review(record["id"], record["title"], abstract, pls), labels, findings)
