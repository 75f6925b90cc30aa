"""What every stage needs: the workspace, the corpus in it, the embedder and the models."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import pandas as pd

from sectionwise.corpus.labelled import Corpus, load_corpus
from sectionwise.corpus.records import Review
from sectionwise.runtime.device import pick_device
from sectionwise.runtime.embeddings import Embedder
from sectionwise.runtime.files import file_hash, packaged
from sectionwise.runtime.training import Example, Fit, M, Schedule, fit
from sectionwise.runtime.workspace import Workspace
from sectionwise.sections.labeller import WEIGHTS, Labeller
from sectionwise.sections.pairs import Embedded, embed_reviews
from sectionwise.sections.presets import MANUAL_REVIEWS, get_preset

CORPUS = "corpus.jsonl"
SCORED_SPLITS = ("validation", "test", "paper_test")


class Run:
    def __init__(
        self, workspace: str | Path = "", *, preset: str = "small", device: str = "auto", seed: int = 0
    ) -> None:
        self.workspace = Workspace(workspace)
        self.preset = get_preset(preset)
        self.device, self.seed = pick_device(device), seed

    @cached_property
    def corpus(self) -> Corpus:
        return load_corpus(self.workspace.need(CORPUS))

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder(self.workspace.root / "embeddings", device=self.device)

    def embed(self, reviews: Sequence[Review]) -> list[Embedded]:
        return embed_reviews(reviews, self.embedder)

    @property
    def manual(self) -> list[Review]:
        """The 74 `train` reviews that stand for the paper's manual split: the first by a hash of their ids."""
        ordered = sorted(self.corpus.split("train"), key=lambda review: hashlib.sha256(review.id.encode()).digest())
        return ordered[:MANUAL_REVIEWS]

    @property
    def can_train(self) -> bool:
        return bool(self.corpus.split("train") and self.corpus.split("validation"))

    @property
    def uses_shipped_weights(self) -> bool:
        return not self.can_train or len(self.manual) < MANUAL_REVIEWS

    def weights_note(self) -> str:
        if not self.uses_shipped_weights:
            return "Labels come from the models trained in this workspace."
        trained = " The models trained here only show the method." if self.can_train else ""
        return (
            f"With {len(self.corpus.split('train'))} training reviews, this corpus is too small to train a useful "
            f"model, so its labels come from the shipped weights.{trained}"
        )

    @cached_property
    def trained(self) -> Labeller:
        return Labeller(self.workspace.root / "models", self.embedder)

    @cached_property
    def labeller(self) -> Labeller:
        return Labeller(packaged("weights"), self.embedder) if self.uses_shipped_weights else self.trained

    def labeller_inputs(self, *models: str) -> list[str]:
        """The outputs that `labeller` reads for these models. Shipped weights count among the settings instead."""
        return [] if self.uses_shipped_weights else [f"models/{WEIGHTS[model]}" for model in models]

    def produce(
        self, name: str, build: Callable[[Path], object], inputs: Sequence[str] = (), **settings: object
    ) -> Path:
        """An output that rests on the corpus and its embeddings, and on `inputs` and `settings`."""
        return self.workspace.produce(name, build, inputs=[CORPUS, *inputs], settings=self._with_models(settings))

    def result(
        self, name: str, make: Callable[[], pd.DataFrame], inputs: Sequence[str] = (), **settings: object
    ) -> pd.DataFrame:
        """The same, for a table in `results/`."""
        path = f"results/{name}.csv"
        return self.workspace.table(path, make, inputs=[CORPUS, *inputs], settings=self._with_models(settings))

    def fit(
        self,
        name: str,
        build: Callable[[], M],
        train: Sequence[Example],
        validation: Sequence[Example],
        schedule: Schedule,
        inputs: Sequence[str] = (),
        member: int = 0,
        **settings: object,
    ) -> Fit[M]:
        """Train with a checkpoint that is keyed by `name`, `inputs` and `settings`, which must identify the job."""
        seed = 100 * self.seed + member
        job = {"name": name, "schedule": asdict(schedule), "seed": seed, **settings}
        checkpoint = self.workspace.checkpoint([CORPUS, *inputs], self._with_models(job))
        return fit(build, train, validation, schedule, seed=seed, device=self.device, checkpoint=checkpoint, name=name)

    def _with_models(self, settings: Mapping[str, object]) -> dict[str, object]:
        encoder = {
            "name": self.embedder.model.name,
            "revision": self.embedder.model.revision,
            "engine": self.embedder.engine,
        }
        names = WEIGHTS.values() if self.uses_shipped_weights else ()
        return {
            **settings,
            "encoder": encoder,
            "shipped": {name: file_hash(packaged("weights") / name) for name in names},
        }
