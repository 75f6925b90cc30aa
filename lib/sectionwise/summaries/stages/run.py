"""What every stage needs: the workspace, the articles in it, the preset and the base model."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from sectionwise.errors import SectionwiseError
from sectionwise.runtime.device import pick_device, pick_engine
from sectionwise.runtime.files import file_hash, packaged
from sectionwise.runtime.hub import ModelFiles, fetch_model
from sectionwise.runtime.workspace import Workspace, read_table
from sectionwise.summaries.presets import get_preset
from sectionwise.summaries.stages.prepared import Prepared, load_prepared
from sectionwise.summaries.summary import JOURNALS
from sectionwise.summaries.vocabulary import Vocabulary

ARTICLES = "articles.jsonl"
PUBMED = "pubmed.jsonl"
RESULTS = "results/summaries"
_LEAST_TO_TRAIN = 4
_NO_REFERENCE = "No article has a lay summary to learn from or score on: use sectionwise summarise."


class Run:
    """`generator` and `reranker` name a base model, on the hub or in a folder, in place of the preset's."""

    def __init__(
        self,
        workspace: str | Path = "",
        *,
        preset: str = "small",
        device: str = "auto",
        engine: str = "auto",
        seed: int = 0,
        generator: str = "",
        reranker: str = "",
        ray: str = "",
    ) -> None:
        self.workspace, self.ray = Workspace(workspace), ray
        usual = get_preset(preset)
        self.preset = replace(usual, generator=generator or usual.generator, reranker=reranker or usual.reranker)
        self.device, self.seed = pick_device(device), seed
        self.engine = pick_engine(engine, self.device)

    @cached_property
    def base(self) -> ModelFiles:
        return fetch_model(self.preset.generator)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.base)

    @cached_property
    def articles(self) -> list[Prepared]:
        return load_prepared(self.workspace.need(ARTICLES))

    def split(self, journal: str, name: str, most: int = 0) -> list[Prepared]:
        """A split in the order of a hash of the ids, so that its first `most` articles are a fair sample.

        `held_out` is the part of `train` that is kept for the re-rankers, and `train` here is the rest.
        """
        stored = "train" if name == "held_out" else name
        found = [article for article in self.articles if (article.journal, article.split) == (journal, stored)]
        found.sort(key=lambda article: hashlib.sha256(article.id.encode()).digest())
        kept = math.ceil(self.preset.held_out * len(found))
        parts = {
            "held_out": found[:kept][: self.preset.reranker_articles or None],
            "train": found[kept:],
            "val": found[: self.preset.val_articles or None],
        }
        return parts.get(name, found)[: most or None]

    def both(self, name: str, most: int = 0) -> list[Prepared]:
        """A split of both journals."""
        return [article for journal in JOURNALS for article in self.split(journal, name, most)]

    @cached_property
    def journals(self) -> list[str]:
        """Those that have an article with a lay summary."""
        found = {article.journal for article in self.articles if article.reference}
        if not found:
            raise SectionwiseError(_NO_REFERENCE)
        return [journal for journal in JOURNALS if journal in found]

    @cached_property
    def can_train(self) -> bool:
        enough = (len(self.split(j, "train")) >= _LEAST_TO_TRAIN and self.split(j, "val") for j in self.journals)
        return all(enough)

    def weights_note(self) -> str:
        if not any(article.reference for article in self.articles):
            return _NO_REFERENCE
        if self.can_train:
            return "Summaries come from the models trained in this workspace."
        return "This corpus has too few articles to learn from, so the shipped models are used."

    def model(self, file: str) -> Path:
        """A current file of the workspace's `models` folder, or the shipped one if nothing can be trained."""
        if self.can_train:
            return self.workspace.need(f"models/{file}")
        if not (path := packaged("weights") / file).exists():
            raise SectionwiseError(f"{file} is not shipped: give --data with training articles, or other segments.")
        return path

    def produce(
        self,
        name: str,
        build: Callable[[Path], object],
        inputs: Sequence[str] = (),
        models: Sequence[str] = (),
        **settings: object,
    ) -> Path:
        """An output that rests on the articles, and on `inputs`, `models` and `settings`."""
        if models and self.can_train:
            inputs = [*inputs, *(f"models/{file}" for file in models)]
        elif models:
            settings["shipped"] = {file: file_hash(self.model(file)) for file in models}
        if models:
            settings["engine"] = self.engine
        return self.workspace.produce(name, build, inputs=[ARTICLES, *inputs], settings=settings)

    def result(
        self,
        name: str,
        make: Callable[[], pd.DataFrame],
        inputs: Sequence[str] = (),
        models: Sequence[str] = (),
        **settings: object,
    ) -> pd.DataFrame:
        """The same, for a table of results."""
        path = f"{RESULTS}/{name}.csv"
        return read_table(self.produce(path, lambda to: make().to_csv(to, index=False), inputs, models, **settings))
