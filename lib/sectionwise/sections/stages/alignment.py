"""Notebook 02: training the aligners, linking the corpus, and scoring the links."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from sectionwise.corpus.records import Review
from sectionwise.errors import UsageError
from sectionwise.metrics.links import link_scores
from sectionwise.runtime.files import atomic, file_hash, value_hash
from sectionwise.runtime.hub import fetch_model
from sectionwise.runtime.training import Example, Schedule
from sectionwise.runtime.weights import load_model, save_model
from sectionwise.sections.aligner import Aligner, aligner_example
from sectionwise.sections.cross_encoder import CrossEncoder
from sectionwise.sections.labeller import chunks
from sectionwise.sections.pairs import Embedded, cosines, pair_features
from sectionwise.sections.presets import ALIGNER_SCHEDULE, MANUAL_ALIGNER_SCHEDULE, PAIR_SCHEDULE
from sectionwise.sections.stages.run import SCORED_SPLITS, Run

PAIR_MODEL = "models/pair-scorer.safetensors"
MANUAL_ALIGNER = "models/aligner-manual.safetensors"
ALIGNER = "models/aligner.safetensors"
LINKS = "links.json"
Links = list[int | None]
PairScorer = Callable[[Embedded], np.ndarray]


def embed_corpus(run: Run) -> pd.Series:
    texts = {text: None for review in run.corpus.reviews for text in review.texts}
    return pd.Series(
        {"engine": run.embedder.engine, "sentences": len(texts), "newly embedded": run.embedder.warm(texts)}
    )


def train_aligners(run: Run, *, pair_epochs: int = 2, pair_negatives: int = 0) -> list[str]:
    """Train the preset's aligner on the 74 manual reviews, and the small one on all of `train`."""
    if pair_epochs < 1 or pair_negatives < 0:
        raise UsageError("The parameter pair_epochs must be at least 1, and pair_negatives at least 0.")
    if not run.can_train:
        return []
    if base := run.preset.pair_model:
        _train_pair_model(run, base, replace(PAIR_SCHEDULE, max_epochs=pair_epochs), pair_negatives)
    _train_aligner(run, MANUAL_ALIGNER, run.manual, MANUAL_ALIGNER_SCHEDULE, with_pair_model=bool(base))
    _train_aligner(run, ALIGNER, run.corpus.split("train"), ALIGNER_SCHEDULE, with_pair_model=False)
    return [MANUAL_ALIGNER, ALIGNER]


def _train_pair_model(run: Run, base: str, schedule: Schedule, negatives: int) -> None:
    settings = {"base": base, "revision": fetch_model(base).revision, "negatives": negatives}

    def build(path: Path) -> None:
        encode = partial(CrossEncoder(base).training_pairs, negatives=negatives)
        train, validation = (
            [pair for review in reviews for pair in encode(review, run.corpus.references[review.id].links)]
            for reviews in (run.manual, run.corpus.split("validation"))
        )
        del encode
        save_model(
            run.fit("pair scorer", lambda: CrossEncoder(base), train, validation, schedule, job=settings).model, path
        )

    run.produce(PAIR_MODEL, build, seed=run.seed, schedule=asdict(schedule), job=settings)


def _train_aligner(run: Run, name: str, reviews: Sequence[Review], schedule: Schedule, with_pair_model: bool) -> None:
    inputs = [PAIR_MODEL] if with_pair_model else []

    def build(path: Path) -> None:
        score = _pair_scorer(run, with_pair_model)

        def examples(some: Sequence[Review]) -> list[Example]:
            items = tqdm(run.embed(some), desc="Scoring pairs", unit=" reviews", delay=5)
            return [aligner_example(item, score(item), run.corpus.references[item.review.id].links) for item in items]

        make = partial(Aligner, features=1, hidden=16, section_prior=False) if with_pair_model else partial(Aligner)
        validation = examples(run.corpus.split("validation"))
        save_model(run.fit(Path(name).stem, make, examples(reviews), validation, schedule, inputs).model, path)

    run.produce(name, build, inputs, seed=run.seed, schedule=asdict(schedule))


def _pair_scorer(run: Run, with_pair_model: bool) -> PairScorer:
    """The transformer's scores are slow to get, so each review's are kept."""
    if not with_pair_model:
        return pair_features
    weights = run.workspace.need(PAIR_MODEL)
    model, folder = (
        load_model(CrossEncoder, weights, run.device),
        run.workspace.root / "pair-scores" / file_hash(weights)[:16],
    )

    def score(item: Embedded) -> np.ndarray:
        path = folder / f"{value_hash([len(item.pls), item.review.texts])[:24]}.npy"
        if not path.exists():
            with atomic(path) as unfinished:
                np.save(unfinished, model.pair_scores(item.review))
        return np.asarray(np.load(path))

    return score


def _link(run: Run, weights: Path, reviews: Sequence[Review]) -> dict[str, Links]:
    aligner = load_model(Aligner, weights, run.device)
    score = _pair_scorer(run, with_pair_model=aligner.settings["features"] == 1)
    links: dict[str, Links] = {}
    for chunk in chunks(reviews):
        found = aligner.align([aligner_example(item, score(item)) for item in run.embed(chunk)])
        links |= {review.id: alignment.links for review, alignment in zip(chunk, found, strict=True)}
    return links


def link_corpus(run: Run) -> pd.Series:
    """Step 1 for every review, by the manual aligner or, on a small corpus, the shipped one. Gives the share linked."""
    inputs = [] if run.uses_shipped_weights else [MANUAL_ALIGNER]
    weights = run.workspace.need(inputs[0]) if inputs else run.labeller.folder / Path(ALIGNER).name
    run.produce(LINKS, lambda path: path.write_text(json.dumps(_link(run, weights, run.corpus.reviews))), inputs)
    links = load_links(run)
    linked = [
        (run.corpus.split_of(review), link is not None) for review in run.corpus.reviews for link in links[review.id]
    ]
    return pd.DataFrame(linked, columns=["split", "share linked"]).groupby("split")["share linked"].mean().round(3)


def load_links(run: Run) -> dict[str, Links]:
    return dict(json.loads(run.workspace.need(LINKS).read_bytes()))


def score_links(run: Run) -> pd.DataFrame:
    """Both aligners and the nearest-sentence baseline, against the reference links and the human links."""
    aligners = {MANUAL_ALIGNER: "CRF, manual reviews", ALIGNER: "CRF, all of train"} if run.can_train else {}

    def make() -> pd.DataFrame:
        corpus = run.corpus
        scored = [r for r in corpus.reviews if corpus.split_of(r) in SCORED_SPLITS or r.id in corpus.human_links]
        systems = {"nearest sentence": _nearest(run, scored)} if corpus.split("validation") else {}
        systems |= {title: _link(run, run.workspace.need(name), scored) for name, title in aligners.items()}
        rows = []
        for split in SCORED_SPLITS:
            reference = {review.id: corpus.references[review.id].links for review in corpus.split(split)}
            rows += _score(systems, reference, split, "reference links")
            human = {
                review.id: _by_sentence(review, corpus.human_links[review.id])
                for review in corpus.split(split)
                if review.id in corpus.human_links
            }
            best: dict[str, Links] = {
                name: [some[0] if some else None for some in links] for name, links in reference.items()
            }
            rows += _score(systems | {"reference links": best}, human, split, "human links")
        return pd.DataFrame(rows)

    return run.result("links", make, list(aligners))


def _score(
    systems: dict[str, dict[str, Links]], truth: dict[str, tuple[tuple[int, ...], ...]], split: str, against: str
) -> list[dict[str, object]]:
    head = {"split": split, "against": against, "reviews": len(truth)}
    return [
        {**head, "aligner": name, **link_scores([links[review] for review in truth], list(truth.values()))}
        for name, links in systems.items()
        if truth
    ]


def _by_sentence(review: Review, pairs: Sequence[tuple[int, int]]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(to for source, to in pairs if source == row) for row in range(len(review.pls)))


def _nearest(run: Run, reviews: Sequence[Review]) -> dict[str, Links]:
    """The abstract sentence of highest cosine, above the threshold that does best on validation."""
    similar = {item.review.id: cosines(item) for item in run.embed(reviews)}

    def links(name: str, threshold: float) -> Links:
        return [int(row.argmax()) if row.max() >= threshold else None for row in similar[name]]

    names = [review.id for review in run.corpus.split("validation")]
    truth = [run.corpus.references[name].links for name in names]
    best = max((n / 20 for n in range(20)), key=lambda t: link_scores([links(name, t) for name in names], truth)["f1"])
    return {name: links(name, best) for name in similar}
