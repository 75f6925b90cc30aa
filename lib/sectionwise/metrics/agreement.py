"""Agreement between two sets of labels, with bootstrap intervals that resample whole documents.

Each document is reduced to its confusion counts once, so a resample is one matrix product.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

RESAMPLES = 2000
SEED = 0


def resample_weights(documents: int) -> np.ndarray:
    """[1 + RESAMPLES, documents]: how often each document is drawn. The first row is the data as they are."""
    drawn = np.random.default_rng(SEED).multinomial(documents, np.full(documents, 1 / documents), RESAMPLES)
    return np.vstack([np.ones(documents), drawn])


def with_interval(name: str, values: np.ndarray, digits: int = 1) -> dict[str, float]:
    """A value and its 95% percentile interval, from values in the order of `resample_weights`."""
    low, high = np.percentile(values[1:], [2.5, 97.5])
    found = {name: values[0], f"{name}_low": low, f"{name}_high": high}
    return {key: round(float(value), digits) for key, value in found.items()}


def label_scores(reference: Iterable[Any], predicted: Iterable[Any], documents: Iterable[Any]) -> dict[str, float]:
    """Accuracy and weighted F1 (0–100). An item with no reference is left out; one with no prediction is wrong."""
    counts = _confusions(reference, predicted, documents)
    if not len(counts):
        return {"correct": 0, "total": 0}
    drawn = np.tensordot(resample_weights(len(counts)), counts, axes=1)
    right, support, chosen = np.einsum("rii->ri", drawn), drawn.sum(axis=2), drawn.sum(axis=1)
    total = support.sum(axis=1)
    f1 = (2 * right / np.maximum(support + chosen, 1) * support).sum(axis=1) / total
    return {
        "correct": int(right[0].sum()),
        "total": int(total[0]),
        **with_interval("accuracy", 100 * right.sum(axis=1) / total),
        **with_interval("f1", 100 * f1),
    }


def paired_difference(
    reference: Iterable[Any], first: Iterable[Any], second: Iterable[Any], documents: Iterable[Any]
) -> dict[str, float]:
    """The first's accuracy less the second's on the same resamples, and the one-sided p that it is no gain."""
    reference, documents = list(reference), list(documents)
    ours, theirs = (_confusions(reference, predicted, documents) for predicted in (first, second))
    weights = resample_weights(len(ours))
    lead = ours.trace(axis1=1, axis2=2) - theirs.trace(axis1=1, axis2=2)
    gain = 100 * (weights @ lead) / (weights @ ours.sum(axis=(1, 2)))
    return {**with_interval("gain", gain), "p": round((1 + int((gain[1:] <= 0).sum())) / (1 + RESAMPLES), 4)}


def cohen_kappa(first: Iterable[Any], second: Iterable[Any]) -> float:
    """Cohen's κ between any two label sets, over the items that both label."""
    from sklearn.metrics import cohen_kappa_score

    first, second = list(first), list(second)
    if len(first) != len(second):
        raise ValueError(f"The label sets differ in length: {len(first)} and {len(second)}.")
    both = pd.DataFrame({"first": first, "second": second}).dropna().astype(str)
    return float(cohen_kappa_score(both["first"], both["second"])) if both.stack().nunique() > 1 else float("nan")


def _confusions(reference: Iterable[Any], predicted: Iterable[Any], documents: Iterable[Any]) -> np.ndarray:
    """[documents, reference label, predicted label]"""
    items = pd.DataFrame({"reference": list(reference), "predicted": list(predicted), "document": list(documents)})
    items = items.dropna(subset="reference")
    labels, names = pd.factorize(pd.concat([items["reference"], items["predicted"]]), use_na_sentinel=False)
    owners, ids = pd.factorize(items["document"])
    counts = np.zeros((len(ids), len(names), len(names)))
    np.add.at(counts, (owners, labels[: len(items)], labels[len(items) :]), 1)
    return counts
