"""Whether a confidence means what it says."""

import numpy as np
import pandas as pd

_EDGES = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1)


def reliability(confidence: np.ndarray, correct: np.ndarray) -> pd.DataFrame:
    """Mean confidence beside accuracy, in bins that narrow towards 1, where most sentences lie."""
    items = pd.DataFrame({"confidence": confidence, "accuracy": correct.astype(float)})
    bins = items.groupby(pd.cut(items["confidence"], _EDGES, include_lowest=True), observed=True)
    return bins.mean().assign(sentences=bins.size()).reset_index(drop=True)


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """The mean gap between confidence and accuracy over those bins, weighted by their size."""
    bins = reliability(confidence, correct)
    return float(np.average((bins["confidence"] - bins["accuracy"]).abs(), weights=bins["sentences"]))


def accuracy_of_surest(confidence: np.ndarray, correct: np.ndarray, share: float) -> float:
    surest = np.argsort(-confidence, kind="stable")[: max(1, round(share * len(confidence)))]
    return float(correct[surest].mean())
