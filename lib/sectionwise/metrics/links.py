"""Precision, recall and F1 of sentence links."""

from collections.abc import Collection, Sequence

import numpy as np

from sectionwise.metrics.agreement import resample_weights, with_interval


def link_scores(
    predicted: Sequence[Sequence[int | None]], reference: Sequence[Sequence[Collection[int]]]
) -> dict[str, float]:
    """Score at most one link a sentence, document by document, on a scale of 0–1.

    A predicted link is right if the reference has it. Recall is over the sentences that the reference links.
    """
    counts = [
        (
            sum(link in allowed for link, allowed in zip(ours, theirs, strict=True)),
            sum(link is not None for link in ours),
            sum(map(bool, theirs)),
        )
        for ours, theirs in zip(predicted, reference, strict=True)
    ]
    right, made, wanted = (resample_weights(len(counts)) @ np.array(counts)).T
    return {
        "precision": round(float(right[0] / max(made[0], 1)), 3),
        "recall": round(float(right[0] / max(wanted[0], 1)), 3),
        **with_interval("f1", 2 * right / np.maximum(made + wanted, 1), digits=3),
    }
