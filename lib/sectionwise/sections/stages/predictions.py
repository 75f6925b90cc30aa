"""Notebook 04, first half: what every model says about every validation and test sentence."""

import re
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sectionwise.corpus.records import SECTION_NAMES, Review, Section
from sectionwise.errors import UsageError
from sectionwise.runtime.embeddings import Embedder
from sectionwise.runtime.files import value_hash
from sectionwise.runtime.llm import LlmClient
from sectionwise.runtime.weights import load_model
from sectionwise.runtime.workspace import read_table
from sectionwise.sections.aligner import link_sections
from sectionwise.sections.checks.template import follows_template, has_key_messages
from sectionwise.sections.classifier import Classifier, classifier_example
from sectionwise.sections.joint import JointLabeller
from sectionwise.sections.labeller import WEIGHTS, Labeller
from sectionwise.sections.labels import Label
from sectionwise.sections.llm import GUIDELINES, ask_sections
from sectionwise.sections.stages.alignment import LINKS, load_links
from sectionwise.sections.stages.classifiers import CLASSIFIERS
from sectionwise.sections.stages.joint import VARIANTS
from sectionwise.sections.stages.run import CORPUS, SCORED_SPLITS, Run

PREDICTIONS = "predictions.csv"


def predict(run: Run) -> pd.DataFrame:
    """One row for each sentence and one column for each model. It holds no text."""
    models = [*CLASSIFIERS.values(), *(variant.file for variant in VARIANTS.values())] if run.can_train else []
    inputs = [LINKS, *models, *run.labeller_inputs(*WEIGHTS)]
    return read_table(run.produce(PREDICTIONS, lambda path: _predictions(run).to_csv(path, index=False), inputs))


def _predictions(run: Run) -> pd.DataFrame:
    corpus, reviews, links = run.corpus, run.corpus.split(*SCORED_SPLITS), load_links(run)
    kinds: dict[str, Callable[[Review], bool]] = {
        "has_headings": lambda review: bool(review.pls_headings),
        "key_messages": has_key_messages,
        "template": follows_template,
    }
    rows = [
        (review.id, corpus.split_of(review), row, section, *(is_kind(review) for is_kind in kinds.values()))
        for review in reviews
        for row, section in enumerate(corpus.references[review.id].sections)
    ]
    frame = pd.DataFrame(rows, columns=["id", "split", "sentence", "reference", *kinds])

    def labels(method: str, some: Sequence[Review] = reviews) -> list[Label]:
        return [label for item in run.labeller.label(some, method) for label in item.labels]

    def sections(method: str, some: Sequence[Review] = reviews) -> list[Section]:
        return [label.section for label in labels(method, some)]

    joint = labels("joint")
    frame["reference second"] = [s for review in reviews for s in corpus.references[review.id].second_sections]
    frame["step 1"] = [section for review in reviews for section in link_sections(review, links[review.id])]
    frame["step 2"] = sections("classifier")
    frame["two-step"] = frame["step 1"].fillna(frame["step 2"])
    frame["two-step, all of train"] = sections("two-step")
    frame["joint"] = [label.section for label in joint]
    frame["joint confidence"] = [label.confidence for label in joint]
    frame["joint second"] = [label.second_section for label in joint]
    frame["joint, no headings"] = sections("joint", [_without_headings(review) for review in reviews])
    frame["joint, no abstract"] = sections("joint", [replace(review, abstract=()) for review in reviews])
    frame["joint, bare sentences"] = sections("joint", [_bare(review) for review in reviews])
    if run.can_train:
        summaries = [classifier_example(item.pls) for item in run.embed(reviews)]
        for name, file in CLASSIFIERS.items():
            frame[name] = _likeliest(
                load_model(Classifier, run.workspace.need(file), run.device).probabilities(summaries)
            )
        evidence = run.trained.evidence(reviews)
        for name, variant in VARIANTS.items():
            model = load_model(JointLabeller, run.workspace.need(variant.file), run.device)
            frame[name] = _likeliest(model.probabilities(evidence))
    return frame


def _without_headings(review: Review) -> Review:
    return replace(review, pls=tuple(replace(sentence, heading=None) for sentence in review.pls))


def _bare(review: Review) -> Review:
    pls = tuple(replace(sentence, heading=None, opens_paragraph=False) for sentence in review.pls)
    return replace(review, abstract=(), pls=pls)


def _likeliest(probabilities: Iterable[np.ndarray]) -> list[str]:
    return [SECTION_NAMES[column] for review in probabilities for column in review.argmax(axis=1)]


def ask_language_model(run: Run, url: str, model: str, *, split: str = "paper_test", concurrency: int = 4) -> None:
    """Label a split with one model, if one is named. Results add up, so run once for each model to compare."""
    if split not in SCORED_SPLITS:
        raise UsageError(f"The parameter llm_split must be one of {', '.join(SCORED_SPLITS)}.")
    if not (url or model) or not (reviews := run.corpus.split(split)):
        return
    client = LlmClient(url, model, run.workspace.root / "llm-replies")
    replies = ask_sections(reviews, client, concurrency)
    rows = [
        (client.model, review.id, row, reply.answer and reply.answer[row], reply.problem, round(reply.seconds, 2))
        for review, reply in zip(reviews, replies, strict=True)
        for row in range(len(review.pls))
    ]
    frame = pd.DataFrame(rows, columns=["model", "id", "sentence", "predicted", "problem", "seconds"])
    name = re.sub(r"[^\w.-]", "_", f"{client.model}-{split}")
    settings = {"model": client.model, "split": split, "prompt": value_hash(GUIDELINES), "replies": value_hash(rows)}
    run.workspace.table(f"llm/{name}.csv", lambda: frame, inputs=[CORPUS], settings=settings)


def language_model_outputs(run: Run) -> list[str]:
    return sorted(name for name in run.workspace.outputs() if name.startswith("llm/") and run.workspace.has(name))


def language_model_predictions(run: Run) -> list[pd.DataFrame]:
    """One frame for each model and split that was run on this corpus, with the reference beside it."""
    reference = read_table(run.workspace.need(PREDICTIONS))[["id", "sentence", "split", "reference"]]
    return [read_table(run.workspace.need(name)).merge(reference) for name in language_model_outputs(run)]


def seconds_a_review(run: Run, reviews: Sequence[Review]) -> dict[str, float]:
    """Each method with its models loaded and nothing embedded yet. Embedding is most of the time."""
    seconds = {}
    for method in ("classifier", "two-step", "joint"):
        with tempfile.TemporaryDirectory() as cold:
            labeller = Labeller(run.labeller.folder, Embedder(Path(cold), device=run.device))
            labeller.embedder(["Load the engine."])
            started = time.perf_counter()
            labeller.label(reviews, method)
            seconds[method] = (time.perf_counter() - started) / len(reviews)
    return seconds
