"""The public functions."""

import logging
import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sectionwise.corpus.records import Review, Skipped
from sectionwise.corpus.reviews import iter_reviews
from sectionwise.corpus.texts import read_texts
from sectionwise.errors import SectionwiseError, UsageError
from sectionwise.metrics.agreement import cohen_kappa
from sectionwise.metrics.scoring import Texts, choose_metrics, score_texts
from sectionwise.report.results import CheckResult, LabelResult, Reviews
from sectionwise.report.scores import ScoreResult
from sectionwise.runtime.files import packaged, user_cache
from sectionwise.runtime.llm import LlmClient
from sectionwise.sections.checks.run import check_review, choose_kinds
from sectionwise.sections.labels import Label, Labelled
from sectionwise.sections.llm import ask_sections

if TYPE_CHECKING:
    from sectionwise.sections.labeller import Labeller

__all__ = ["check", "cohen_kappa", "label", "read_reviews", "score"]

METHODS = ("joint", "two-step", "classifier", "llm")
Source = str | os.PathLike[str] | Review
TextSource = str | os.PathLike[str] | Iterable[str]
log = logging.getLogger("sectionwise")


def read_reviews(source: Source | Iterable[Source]) -> Reviews:
    """Read a file, a folder or several into a list of reviews. Its `skipped` has each record left out, and why."""
    reviews = Reviews()
    for one in [source] if isinstance(source, str | os.PathLike | Review) else source:
        if not isinstance(one, str | os.PathLike | Review):
            raise UsageError(f"Cannot read reviews from a {type(one).__name__}: give paths, or what read_reviews gave.")
        for record in [one] if isinstance(one, Review) else iter_reviews([Path(one).expanduser()]):
            if isinstance(record, Skipped):
                _skip(reviews.skipped, record)
            else:
                reviews.append(record)
    reviews.skipped += source.skipped if isinstance(source, Reviews) else []
    _require(reviews, reviews.skipped)
    return reviews


def label(
    source: Source | Iterable[Source],
    *,
    method: str = "joint",
    device: str = "auto",
    weights: str | os.PathLike[str] | None = None,
    llm_url: str | None = None,
    llm_model: str | None = None,
    llm_timeout: float = 300,
    llm_concurrency: int = 4,
) -> LabelResult:
    """Give each sentence of each plain-language summary one of the abstract's seven sections.

    `method` is joint, two-step, classifier or llm. `weights` is a workspace's `models` folder, to use in place of
    the shipped weights. The result is a DataFrame with a row for each sentence; see `LabelResult`.
    """
    if method not in METHODS:
        raise UsageError(f"Unknown method {method!r}: use {', '.join(METHODS)}.")
    if method != "llm":
        reviews, skipped = _with_summaries(source)
        return LabelResult.of(_labeller(weights, device).label(reviews, method), skipped)
    client = LlmClient(llm_url, llm_model, user_cache() / "llm-replies", timeout=llm_timeout)
    reviews, skipped = _with_summaries(source)
    labelled = list(_ask(reviews, client, llm_concurrency, skipped))
    _require(labelled, skipped)
    return LabelResult.of(labelled, skipped)


def check(
    source: Source | Iterable[Source],
    *,
    template: str | None = None,
    kinds: str | Iterable[str] | None = None,
    device: str = "auto",
    weights: str | os.PathLike[str] | None = None,
) -> CheckResult:
    """Hold each plain-language summary against its abstract.

    `template="cochrane"` adds the rules of Cochrane's 2022 template, and `kinds` names the kinds of finding to
    look for. The result is a DataFrame with a row for each finding; see `CheckResult`.
    """
    chosen = choose_kinds(kinds, template)
    reviews, skipped = _with_summaries(source)
    for review in reviews:
        if not review.abstract:
            log.warning("%s has no abstract, so its numbers and claims are not checked.", review.id)
    return CheckResult.of([check_review(item, chosen) for item in _labeller(weights, device).compare(reviews)], skipped)


def score(
    predictions: TextSource,
    references: TextSource | None = None,
    *,
    sources: TextSource | None = None,
    metrics: str | Iterable[str] | None = None,
    device: str = "auto",
) -> ScoreResult:
    """Score summaries as the BioLaySumm shared task does. Each argument is a file's path, or a list of texts.

    `metrics` names any of rouge, fkgl and dcrs (the default), bertscore, and bartscore, which needs `sources`.
    The result is a DataFrame with a row for each metric; see `ScoreResult`.
    """
    chosen = choose_metrics(metrics, references is not None, sources is not None)
    given = {"predictions": predictions, "references": references, "sources": sources}
    texts = {role: _texts(source, role) for role, source in given.items() if source is not None}
    count = len(texts["predictions"])
    for role, some in texts.items():
        if len(some) != count:
            raise SectionwiseError(f"There are {count} predictions but {len(some)} {role}: give one for each document.")
        if empty := some.count(""):
            log.warning("%d of %d %s are empty; an empty text scores zero on overlap.", empty, count, role)
    if not count:
        raise SectionwiseError("There are no predictions to score: give one text a line.")
    return ScoreResult.of(*score_texts(Texts(*(texts.get(role, ()) for role in given)), chosen, device))


def _texts(source: TextSource, role: str) -> list[str]:
    if isinstance(source, str | os.PathLike):
        source = read_texts(Path(source).expanduser(), role)
    return [unicodedata.normalize("NFC", text).strip() for text in source]


def _labeller(weights: str | os.PathLike[str] | None, device: str) -> "Labeller":
    from sectionwise.runtime.embeddings import Embedder
    from sectionwise.sections.labeller import Labeller

    folder = packaged("weights") if weights is None else Path(weights).expanduser()
    return Labeller(folder, Embedder(user_cache() / "embeddings", device=device))


def _with_summaries(source: Source | Iterable[Source]) -> tuple[list[Review], list[Skipped]]:
    reviews = read_reviews(source)
    for review in reviews:
        if not review.pls:
            _skip(reviews.skipped, Skipped(review.id, "it has no plain-language summary"))
    usable = [review for review in reviews if review.pls]
    _require(usable, reviews.skipped)
    return usable, reviews.skipped


def _ask(reviews: Sequence[Review], client: LlmClient, concurrency: int, skipped: list[Skipped]) -> Iterator[Labelled]:
    for review, reply in zip(reviews, ask_sections(reviews, client, concurrency), strict=True):
        if reply.problem:
            _skip(skipped, Skipped(review.id, reply.problem))
        else:
            yield Labelled(review, tuple(map(Label, reply.answer)))


def _skip(skipped: list[Skipped], record: Skipped) -> None:
    skipped.append(record)
    log.warning("Skipped %s", record)


def _require(usable: Sequence[object], skipped: Sequence[Skipped]) -> None:
    if not usable:
        cause = f"{len(skipped)} skipped, the first being {skipped[0]}" if skipped else "none was given"
        raise SectionwiseError(f"No usable review: {cause}.")
