"""The benchmarks of labelling, alignment and classifier training."""

import math
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sectionwise.corpus.records import Review
from sectionwise.metrics.links import link_scores
from sectionwise.runtime.embeddings import ENCODER, Embedder
from sectionwise.runtime.files import packaged
from sectionwise.runtime.hub import fetch_model
from sectionwise.runtime.training import Example, Schedule, fit
from sectionwise.sections.aligner import aligner_example
from sectionwise.sections.classifier import Classifier
from sectionwise.sections.cross_encoder import CrossEncoder
from sectionwise.sections.labeller import Labeller
from sectionwise.sections.pairs import embed_reviews, pair_features
from sectionwise.sections.stages.classifiers import training_data
from sectionwise.sections.stages.run import Run
from sectionwise.speed.inputs import reviews_file
from sectionwise.speed.measuring import Measured, command, measure, row, timed

# Both sides may use their best rate: ours in batches, and the peer one review at a time, with the paper's SGD too.
_OURS = tuple(Schedule(rate, batch_size=32, max_epochs=20, patience=2, bf16=True) for rate in (0.01, 0.03))
_SINGLY = (*(Schedule(rate, 1, 20, 2) for rate in (0.001, 0.003)), Schedule(1.0, 1, 20, 2, optimiser="sgd"))
_PEER = (*_SINGLY, *(replace(schedule, one_thread=False) for schedule in _SINGLY))  # on one core, and on all
_SEEDS = range(3)
_Splits = list[list[dict[str, np.ndarray]]]  # arrays, since a process would share each tensor through a file


def held_out(run: Run, most: int) -> list[Review]:
    return [*run.corpus.split("test"), *run.corpus.split("validation")][:most]


def labelling(run: Run, most: int) -> dict[str, object]:
    """Ours is the whole command with an empty cache, so it converts its model too. The peer's loading is not timed."""
    reviews = held_out(run, most)
    texts = list({text: None for review in reviews for text in review.texts})
    with tempfile.TemporaryDirectory(dir=run.workspace.root) as name:
        folder = Path(name)
        arguments = "label", reviews_file(reviews, folder), "-o", folder / "labels.jsonl", "--device", run.device
        ours, peer = measure(command, folder, *arguments), measure(_embed, texts, run.device)
        exact = Embedder(folder / "exact", device=run.device, engine="reference")
        exact.store(texts, peer.result)
        embedders = Embedder(folder / "embeddings", device=run.device), exact
        first, second = (_accuracy(run, reviews, embedder) for embedder in embedders)
    return row(ours, peer, f"{len(reviews)} reviews", "accuracy", (first, second))


def _embed(texts: list[str], device: str) -> tuple[np.ndarray, float]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(fetch_model(ENCODER).folder), device=device)
    return timed(lambda: model.encode(texts, normalize_embeddings=True, show_progress_bar=False))


def _accuracy(run: Run, reviews: Sequence[Review], embedder: Embedder) -> float:
    right = [
        label.section == section
        for item in Labeller(packaged("weights"), embedder).label(reviews, "joint")
        for label, section in zip(item.labels, run.corpus.references[item.review.id].sections, strict=True)
        if section
    ]
    return 100 * float(np.mean(right))


def alignment(run: Run, most: int, pair_model: str) -> dict[str, object]:
    """Ours includes embedding every sentence. The peer's head is untrained, which costs the same but has no quality."""
    reviews = held_out(run, most)
    ours, peer = measure(_align, reviews, run.device), measure(_score_all_pairs, reviews, pair_model, run.device)
    f1 = link_scores(ours.result, [run.corpus.references[review.id].links for review in reviews])["f1"]
    return row(ours, peer, f"{len(reviews)} reviews", "link F1", (f1, math.nan))


def _align(reviews: list[Review], device: str) -> tuple[Any, float]:
    with tempfile.TemporaryDirectory() as cache:
        embedder = Embedder(Path(cache), device=device)
        aligner = Labeller(packaged("weights"), embedder).aligner

        def links(some: list[Review]) -> list[list[int | None]]:
            examples = [aligner_example(item, pair_features(item)) for item in embed_reviews(some, embedder)]
            return [found.links for found in aligner.align(examples)]

        links([replace(reviews[0], abstract=reviews[0].abstract[:1], pls=reviews[0].pls[:1])])  # loads the models
        return timed(lambda: links(reviews))


def _score_all_pairs(reviews: list[Review], base: str, device: str) -> tuple[Any, float]:
    model = CrossEncoder(base).to(device).eval()
    return timed(lambda: list(map(model.pair_scores, reviews)))


def classifier_training(run: Run) -> dict[str, object]:
    """The seed with the median ratio. Luck decides which epoch reaches the loss, so one seed's ratio says little."""
    data = training_data(run, "labels")
    stored = [[{key: value.numpy() for key, value in one.items()} for one in part] for part in data]
    races = sorted(
        (_race(stored, seed, run.device) for seed in _SEEDS), key=lambda two: two[1].seconds / two[0].seconds
    )
    ours, peer = races[len(races) // 2]
    return row(ours, peer, f"{len(data[0])} reviews", "validation loss", (ours.result, peer.result))


def _race(stored: _Splits, seed: int, device: str) -> list[Measured]:
    """For ours and the peer, the time until the BiLSTM first has a validation loss that both reach, and its loss."""
    sides = [measure(_curves, stored, schedules, seed, device) for schedules in (_OURS, _PEER)]
    target = max(min(loss for curve in side.result for loss, _ in curve) for side in sides)

    def reached(side: Measured) -> Measured:
        seconds, loss = min((seconds, loss) for curve in side.result for loss, seconds in curve if loss <= target)
        return replace(side, result=loss, seconds=seconds)

    return list(map(reached, sides))


def _curves(stored: _Splits, schedules: Sequence[Schedule], seed: int, device: str) -> tuple[Any, None]:
    """For each schedule, the loss and the time after each epoch."""
    import torch

    train, validation = ([{key: torch.tensor(value) for key, value in one.items()} for one in part] for part in stored)

    def curve(examples: Sequence[Example], schedule: Schedule) -> list[tuple[float, float]]:
        with tempfile.TemporaryDirectory() as folder:
            job: dict[str, Any] = {"seed": seed, "device": device, "checkpoint": Path(folder) / "fit", "name": "BiLSTM"}
            found, seconds = timed(lambda: fit(Classifier, examples, validation, schedule, **job))
        return [(loss, seconds * epoch / len(found.losses)) for epoch, loss in enumerate(found.losses, 1)]

    curve(train[:1], replace(schedules[0], max_epochs=1))  # PyTorch loads its optimisers on first use
    return [curve(train, schedule) for schedule in schedules], None
