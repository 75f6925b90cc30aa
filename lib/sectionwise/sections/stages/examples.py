"""Notebook 05: labelled reviews to draw."""

from sectionwise.corpus.jsonl import to_line
from sectionwise.corpus.labelled import read_corpus
from sectionwise.corpus.records import Review
from sectionwise.errors import UsageError
from sectionwise.runtime.files import file_hash, packaged
from sectionwise.sections.labels import Labelled
from sectionwise.sections.stages.run import Run


def invented_example(run: Run) -> Labelled:
    """Label the first invented review and keep it with the results. It is the only text among them."""
    sample = packaged("sample")
    item = _label(run, read_corpus(sample).reviews[0])
    line = to_line(item.to_json())
    inputs, source = run.labeller_inputs("aligner", "joint"), file_hash(sample / "reviews.jsonl")
    run.produce("results/example.jsonl", lambda path: path.write_text(line, encoding="utf-8"), inputs, sample=source)
    return item


def corpus_example(run: Run, name: str = "") -> Labelled:
    """Label the review with this id; by default, as in the paper, the test review with the shortest abstract."""
    if not name:
        return _label(run, min(run.corpus.split("test") or run.corpus.reviews, key=lambda review: len(review.abstract)))
    for review in run.corpus.reviews:
        if review.id.casefold() == name.strip().casefold():
            return _label(run, review)
    raise UsageError(f"The corpus has no review {name!r}: give an id such as {run.corpus.reviews[0].id}.")


def _label(run: Run, review: Review) -> Labelled:
    return run.labeller.label([review], "joint")[0]
