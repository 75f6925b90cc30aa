import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score

import sectionwise
from sectionwise.metrics.agreement import label_scores, paired_difference
from sectionwise.metrics.calibration import accuracy_of_surest, calibration_error
from sectionwise.metrics.links import link_scores
from sectionwise.metrics.readability import count_syllables, reading_grade


def test_scores_match_scikit_learn():
    rng = np.random.default_rng(0)
    reference, predicted = rng.choice(list("aabc"), 200), rng.choice(list("abcd"), 200)
    scores = label_scores(reference, predicted, np.arange(200) // 10)
    assert scores["accuracy"] == round(100 * accuracy_score(reference, predicted), 1)
    assert scores["f1"] == round(100 * f1_score(reference, predicted, average="weighted"), 1)
    assert scores["accuracy_low"] < scores["accuracy"] < scores["accuracy_high"]


def test_no_reference_is_left_out_and_no_prediction_is_wrong():
    scores = label_scores(["a", None, "b"], ["a", "a", None], [1, 1, 1])
    assert (scores["correct"], scores["total"]) == (1, 2)


def test_intervals_resample_whole_documents():
    scores = label_scores(["a"] * 200, ["a"] * 100 + ["b"] * 100, [1] * 100 + [2] * 100)
    assert (scores["accuracy_low"], scores["accuracy"], scores["accuracy_high"]) == (0, 50, 100)


def test_the_bootstrap_is_paired():
    first = [label for n in range(10) for label in "a" * (n + 1) + "b" * (9 - n)]
    second = [label for n in range(10) for label in "a" * n + "b" * (10 - n)]
    found = paired_difference(["a"] * 100, first, second, np.arange(100) // 10)
    assert found == {"gain": 10, "gain_low": 10, "gain_high": 10, "p": 0.0005}


def test_paired_systems_may_use_different_labels():
    assert paired_difference("aabb", "aabb", "acdb", [1, 1, 2, 2])["gain"] == 50


def test_kappa():
    assert sectionwise.cohen_kappa(["r", "r", "b", "b", None], ["r", "r", "r", "b", "b"]) == 0.5
    with pytest.raises(ValueError, match="1 and 2"):
        sectionwise.cohen_kappa("a", "ab")


def test_link_scores():
    scores = link_scores([[0, 5, None, 2, None]], [[(0, 1), (4,), (3,), (), (7,)]])
    assert (scores["precision"], scores["recall"], scores["f1"]) == (0.333, 0.25, 0.286)


def test_calibration():
    confidence, correct = np.array([0.55, 0.55, 1, 1]), np.array([True, False, True, True])
    assert calibration_error(confidence, correct) == pytest.approx(0.025)
    assert accuracy_of_surest(confidence, correct, 0.5) == 1


@pytest.mark.parametrize(
    ("word", "syllables"),
    [("trial", 2), ("people", 2), ("improved", 2), ("cases", 2), ("safely", 2), ("evidence", 3), ("any", 2)],
)
def test_syllables(word, syllables):
    assert count_syllables(word) == syllables


def test_reading_grade_counts_a_decimal_as_one_word():
    assert reading_grade(["The risk was 0.5 in all.", "It fell."]) == pytest.approx(0.39 * 4 + 11.8 - 15.59)
    assert reading_grade([]) is None
