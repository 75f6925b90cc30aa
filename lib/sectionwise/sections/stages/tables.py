"""Notebook 04, second half: the paper's tables and the joint labeller's, from the predictions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps

import pandas as pd

from sectionwise.corpus.labelled import TEST_SPLITS
from sectionwise.metrics.agreement import cohen_kappa, label_scores, paired_difference
from sectionwise.metrics.calibration import accuracy_of_surest, calibration_error, reliability
from sectionwise.runtime.workspace import read_table
from sectionwise.sections import paper
from sectionwise.sections.stages.classifiers import CLASSIFIERS
from sectionwise.sections.stages.joint import VARIANTS
from sectionwise.sections.stages.predictions import (
    PREDICTIONS,
    language_model_outputs,
    language_model_predictions,
    seconds_a_review,
)
from sectionwise.sections.stages.run import SCORED_SPLITS, Run

Rows = Iterable[Mapping[str, object]]
SplitTable = Callable[[pd.DataFrame], Rows]


def _for_each_split(
    name: str, splits: Sequence[str] = TEST_SPLITS
) -> Callable[[SplitTable], Callable[[Run], pd.DataFrame]]:
    """Make a stage of a function that gives the rows for one split's sentences that have a reference."""

    def stage(rows: SplitTable) -> Callable[[Run], pd.DataFrame]:
        @wraps(rows)
        def table(run: Run) -> pd.DataFrame:
            def make() -> pd.DataFrame:
                scored = read_table(run.workspace.need(PREDICTIONS)).dropna(subset="reference")
                parts = ((split, scored[scored["split"] == split]) for split in splits)
                return pd.DataFrame(
                    [{"split": split, **row} for split, part in parts if len(part) for row in rows(part)]
                )

            return run.result(name, make, [PREDICTIONS])

        return table

    return stage


def _scores(part: pd.DataFrame, column: str) -> dict[str, float]:
    return label_scores(part["reference"], part[column], part["id"])


def _published(scores: tuple[float, float] | None) -> dict[str, float | None]:
    return {"paper_accuracy": scores and scores[0], "paper_f1": scores and scores[1]}


@_for_each_split("table1_two_step")
def two_step_table(part: pd.DataFrame) -> Rows:
    """Table 1."""
    aligned = part["step 1"].notna()
    for step, some in {"step 1": part[aligned], "step 2": part[~aligned], "overall": part}.items():
        yield {"step": step, **_scores(some, "two-step"), **_published(paper.TABLE_1[step])}


@_for_each_split("table2_classifiers")
def classifier_table(part: pd.DataFrame) -> Rows:
    """Table 2, with the BiLSTM trained on section labels, the shipped two-step method and the joint labeller."""
    for model in (*CLASSIFIERS, "two-step, all of train", "joint"):
        if model in part:
            yield {"model": model, **_scores(part, model), **_published(paper.TABLE_2.get(model))}


@_for_each_split("table4_disagreements")
def disagreement_table(part: pd.DataFrame) -> Rows:
    """Table 4: the aligned sentences for which just one of the two steps is right."""
    one_right = (part["step 1"] == part["reference"]) != (part["step 2"] == part["reference"])
    for _, row in part[part["step 1"].notna() & one_right].iterrows():
        yield {**row[["id", "sentence", "reference"]], "alignment": row["step 1"], "classification": row["step 2"]}


@_for_each_split("kappa")
def kappa_table(part: pd.DataFrame) -> Rows:
    for first, second in (("reference", "two-step"), ("reference", "joint"), ("step 1", "step 2")):
        yield {"first": first, "second": second, "kappa": round(cohen_kappa(part[first], part[second]), 3)}


@_for_each_split("joint_ablation", SCORED_SPLITS[:2])
def ablation_table(part: pd.DataFrame) -> Rows:
    return ({"variant": variant, **_scores(part, variant)} for variant in VARIANTS if variant in part)


@_for_each_split("joint_gains")
def gain_table(part: pd.DataFrame) -> Rows:
    """The joint labeller's gain in accuracy, by paired bootstrap."""
    for rival in ("two-step", "bilstm labels"):
        if rival in part:
            yield {"over": rival, **paired_difference(part["reference"], part["joint"], part[rival], part["id"])}


@_for_each_split("joint_calibration", SCORED_SPLITS)
def calibration_table(part: pd.DataFrame) -> Rows:
    """A toss-up is found if the labeller names the same two sections as the reference, in either order."""
    confidence, correct = part["joint confidence"].to_numpy(), (part["joint"] == part["reference"]).to_numpy()
    flagged = part.dropna(subset="joint second")
    pairs = flagged[["joint", "joint second", "reference", "reference second"]].to_numpy()
    yield {
        "accuracy_of_surest_70": round(100 * accuracy_of_surest(confidence, correct, 0.7), 1),
        "calibration_error": round(100 * calibration_error(confidence, correct), 1),
        "toss_ups_flagged": len(flagged),
        "toss_ups_in_reference": int(part["reference second"].notna().sum()),
        "toss_ups_found": sum({a, b} == {c, d} for a, b, c, d in pairs),
        "flagged_with_reference_among_two": sum(c in (a, b) for a, b, c, _ in pairs),
    }


@_for_each_split("joint_reliability", ["test"])
def reliability_table(part: pd.DataFrame) -> Rows:
    bins = reliability(part["joint confidence"].to_numpy(), (part["joint"] == part["reference"]).to_numpy())
    return ({str(key): value for key, value in row.items()} for row in bins.round(4).to_dict("records"))


@_for_each_split("confusion")
def confusion_table(part: pd.DataFrame) -> Rows:
    for model in ("two-step", "joint"):
        yield from _confusion(part, model, model)


def _confusion(part: pd.DataFrame, column: str, model: str) -> Iterator[dict[str, object]]:
    for (reference, predicted), some in part.groupby(["reference", column]):
        yield {"model": model, "reference": reference, "predicted": predicted, "sentences": len(some)}


def condition_table(run: Run) -> pd.DataFrame:
    """The joint labeller with evidence taken away, and on reviews of a kind."""

    def make() -> pd.DataFrame:
        scored = read_table(run.workspace.need(PREDICTIONS)).dropna(subset="reference")
        test = scored[scored["split"] == "test"]
        both = scored[scored["split"].isin(["validation", "test"])]
        conditions = [
            ("test", "as published", test, "joint"),
            ("test", "headings removed", test, "joint, no headings"),
            ("test", "abstract removed", test, "joint, no abstract"),
            ("test", "headings, paragraphs and abstract removed", test, "joint, bare sentences"),
            ("test", "published without headings", test.query("has_headings == False"), "joint"),
            ("validation and test", "2022 template: has Key messages", both.query("key_messages == True"), "joint"),
            ("validation and test", "2022 template: has most of its headings", both.query("template == True"), "joint"),
        ]
        return pd.DataFrame(
            {"split": split, "condition": name, "reviews": part["id"].nunique(), **_scores(part, column)}
            for split, name, part, column in conditions
            if len(part)
        )

    return run.result("joint_conditions", make, [PREDICTIONS])


def distribution_table(run: Run) -> pd.DataFrame:
    """Behind Figure 3: sentences a review in each section."""

    def make() -> pd.DataFrame:
        predictions, rows = read_table(run.workspace.need(PREDICTIONS)), []
        for split in TEST_SPLITS:
            reviews, part = (
                run.corpus.split(split),
                predictions[predictions["split"] == split].dropna(subset="reference"),
            )
            kinds = {
                "abstract": pd.Series([sentence.section.value for review in reviews for sentence in review.abstract]),
                "reference": part["reference"],
                "aligned": part["step 1"],
                "classified": part["step 2"][part["step 1"].isna()],
                "joint": part["joint"],
            }
            for kind, sections in kinds.items():
                rows += [(split, kind, name, round(n / len(reviews), 3)) for name, n in sections.value_counts().items()]
        return pd.DataFrame(rows, columns=["split", "kind", "section", "sentences"])

    return run.result("distribution", make, [PREDICTIONS])


def language_model_table(run: Run) -> pd.DataFrame:
    """Table 5. Every sentence of a review whose reply could not be used counts as wrong."""
    inputs = [PREDICTIONS, *language_model_outputs(run)]

    def scores() -> Rows:
        for part in language_model_predictions(run):
            problems = part.drop_duplicates("id")["problem"].map(str)
            counts = {
                kind: int(problems.str.startswith(kind).sum()) for kind in ("malformed", "incomplete", "no reply")
            }
            yield {**part.iloc[0][["split", "model"]], "reviews": len(problems), **counts, **_scores(part, "predicted")}
        yield from (
            {"split": "the paper's", "model": name, **_published(found)} for name, found in paper.TABLE_5.items()
        )

    def confusions() -> Iterator[dict[str, object]]:
        for part in language_model_predictions(run):
            yield from ({"split": part["split"][0], **row} for row in _confusion(part, "predicted", part["model"][0]))

    run.result("llm_confusion", lambda: pd.DataFrame(confusions()), inputs)
    return run.result("table5_llm", lambda: pd.DataFrame(list(scores())), inputs)


def cost_table(run: Run) -> pd.DataFrame:
    """Table 6: seconds a review on this machine, and the server's mean time to answer a request."""

    def rows() -> Iterator[dict[str, object]]:
        if reviews := run.corpus.split("test")[:50]:
            for method, seconds in seconds_a_review(run, reviews).items():
                yield {"model": method, "device": run.device, "seconds": round(seconds, 3)}
        for part in language_model_predictions(run):
            yield {
                "model": part["model"][0],
                "device": "server",
                "seconds": round(part.drop_duplicates("id")["seconds"].mean(), 2),
            }
        yield from ({"model": name, "device": "H100, in the paper", "seconds": s} for name, s in paper.TABLE_6.items())

    return run.result(
        "table6_cost", lambda: pd.DataFrame(rows()), [PREDICTIONS, *language_model_outputs(run)], device=run.device
    )


def with_text(run: Run, table: pd.DataFrame) -> pd.DataFrame:
    """Add the PLS sentence to a table of ids and indices, for reading; results on disk hold no text."""
    reviews = {review.id: review for review in run.corpus.reviews}
    return table.assign(text=[reviews[row["id"]].pls[row["sentence"]].text for _, row in table.iterrows()])
