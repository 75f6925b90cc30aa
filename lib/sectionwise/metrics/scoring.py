"""Scoring summaries: the chosen metrics for each document, then their means, intervals and signature."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pandas as pd

from sectionwise.corpus.sentences import split_sentences
from sectionwise.corpus.spacing import unspace
from sectionwise.errors import UsageError
from sectionwise.metrics.agreement import RESAMPLES, SEED, resample_weights, with_interval
from sectionwise.metrics.readability import reading_grade, textstat_scores
from sectionwise.runtime.device import pick_device
from sectionwise.runtime.hub import fetch_model

DEFAULT_METRICS = ("rouge", "fkgl", "dcrs")  # those that need no model


@dataclass(frozen=True)
class Texts:
    predictions: Sequence[str]
    references: Sequence[str]
    sources: Sequence[str]


# Scores for each document, and the settings that go into the signature.
Scored = tuple[pd.DataFrame, str]


def _rouge(texts: Texts, device: str) -> Scored:
    from sectionwise.metrics.rouge import rouge

    return rouge(texts.predictions, texts.references), f"rouge-score-{version('rouge-score')},stemmed,f1"


def _fkgl(texts: Texts, device: str) -> Scored:
    counted = [reading_grade(split_sentences(unspace(text))) for text in texts.predictions]
    grades = {"fkgl": textstat_scores("flesch_kincaid_grade", texts.predictions), "fkgl_counted": counted}
    return pd.DataFrame(grades, dtype=float), f"textstat-{version('textstat')},pyphen-{version('pyphen')}"


def _dcrs(texts: Texts, device: str) -> Scored:
    grades = textstat_scores("dale_chall_readability_score", texts.predictions)
    return pd.DataFrame({"dcrs": grades}), f"textstat-{version('textstat')}"


def _bertscore(texts: Texts, device: str) -> Scored:
    from sectionwise.metrics.bertscore import LAYER, MODEL, bertscore

    device, model = pick_device(device), fetch_model(MODEL)
    scores = bertscore(texts.predictions, texts.references, model, device)
    return pd.DataFrame({"bertscore": scores}), f"{MODEL}@{model.revision[:8]},layer-{LAYER},no-idf,no-rescale,f1"


def _bartscore(texts: Texts, device: str) -> Scored:
    from sectionwise.metrics.bartscore import MODEL, MOST_TOKENS, bartscore

    device, model = pick_device(device), fetch_model(MODEL)
    scores = bartscore(texts.predictions, texts.sources, model, device)
    return pd.DataFrame({"bartscore": scores}), f"{MODEL}@{model.revision[:8]},source-{MOST_TOKENS}"


METRICS: dict[str, Callable[[Texts, str], Scored]] = {
    "rouge": _rouge,
    "bertscore": _bertscore,
    "fkgl": _fkgl,
    "dcrs": _dcrs,
    "bartscore": _bartscore,
}


def choose_metrics(metrics: str | Iterable[str] | None, has_references: bool, has_sources: bool) -> list[str]:
    names = DEFAULT_METRICS if metrics is None else metrics.split(",") if isinstance(metrics, str) else metrics
    chosen = {name.strip().lower() for name in names}
    if unknown := sorted((chosen or {""}) - METRICS.keys()):
        raise UsageError(f"Unknown metric {unknown[0]!r}: use any of {', '.join(METRICS)}.")
    if not has_references and (needy := chosen & {"rouge", "bertscore"}):
        raise UsageError(f"{min(needy)} needs references: give --references.")
    if not has_sources and "bartscore" in chosen:
        raise UsageError("bartscore needs the articles: give --sources.")
    return [name for name in METRICS if name in chosen]


def score_texts(texts: Texts, metrics: Collection[str], device: str) -> tuple[pd.DataFrame, str]:
    """A row for each document, and the signature of the settings."""
    scored = {name: METRICS[name](texts, device) for name in metrics}
    parts = [f"sectionwise:{version('sectionwise')}", f"documents:{len(texts.predictions)}"]
    parts += [f"bootstrap:{RESAMPLES},seed-{SEED}", *(f"{name}:{settings}" for name, (_, settings) in scored.items())]
    return pd.concat([frame for frame, _ in scored.values()], axis=1), "|".join(parts)


def mean_scores(documents: pd.DataFrame) -> pd.DataFrame:
    """Each metric's mean over the documents that have it, and its 95% interval."""
    rows = {}
    for metric in documents:
        values = documents[metric].dropna().to_numpy()
        means = resample_weights(len(values)) @ values / len(values) if len(values) else np.full(2, np.nan)
        rows[metric] = list(with_interval("score", means, digits=4).values())
    return pd.DataFrame.from_dict(rows, orient="index", columns=["score", "low", "high"]).rename_axis("metric")
