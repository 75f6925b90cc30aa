"""The tables of notebook 31. Each row is kept as it is measured, and measured again on another machine."""

import platform
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from sectionwise.errors import UsageError
from sectionwise.runtime.device import count_cores
from sectionwise.sections.stages import run as of_sections
from sectionwise.speed import sections, summaries
from sectionwise.speed.inputs import articles_file, reviews_file
from sectionwise.speed.measuring import command, measure, timed
from sectionwise.summaries.stages import run as of_summaries
from sectionwise.summaries.stages.search import COMBINATIONS

_PEERS = {  # and the ratio aimed for
    "label": ("sentence-transformers, only embedding", 2),
    "alignment": ("BERT-base on all pairs", 100),
    "candidates": ("transformers generate", 8),
    "classifier": ("batch size 1", 5),
    "search": ("rouge-score on each", 5),
}
_USUAL = {"label": 20, "simplify": 1, "summarise": 1}  # records
_STARTS = {"sectionwise --help": ["-m", "sectionwise", "--help"], "import sectionwise": ["-c", "import sectionwise"]}


class Bench:
    """A step is left out if the notebooks that make its input have not run in the workspace."""

    def __init__(self, workspace: str | Path = "", *, device: str = "auto") -> None:
        self.reviews, self.articles = (stage.Run(workspace, device=device) for stage in (of_sections, of_summaries))
        self.workspace, self.device = self.reviews.workspace, self.reviews.device

    def side_by_side(self, steps: Sequence[str], *, reviews: int, articles: int, pair_model: str) -> pd.DataFrame:
        if min(reviews, articles) < 1:
            raise UsageError("The parameters reviews and articles must be at least 1.")
        jobs: dict[str, Callable[[], dict[str, object]]] = {
            "label": partial(sections.labelling, self.reviews, reviews),
            "alignment": partial(sections.alignment, self.reviews, max(reviews // 20, 1), pair_model),
            "candidates": partial(summaries.candidates, self.articles, articles),
            "classifier": partial(sections.classifier_training, self.reviews),
            "search": partial(summaries.search, self.articles, articles),
        }

        def rows(step: str) -> list[dict[str, object]]:
            return [{"step": step, "peer": _PEERS[step][0], "target": _PEERS[step][1], **jobs[step]()}]

        return self._table("side_by_side", steps, list(jobs), rows, sizes=[reviews, articles], pair_model=pair_model)

    def scaling(self, commands: Sequence[str]) -> pd.DataFrame:
        """Whole commands, on the usual input and on ten times as much."""

        def once(name: str, count: int) -> dict[str, object]:
            with tempfile.TemporaryDirectory(dir=self.workspace.root) as scratch:
                folder, records = Path(scratch), self._records(name, count)
                path = (articles_file if name == "summarise" else reviews_file)(records, folder)
                cache = folder if name == "label" else None  # with the user's, it would find its embeddings
                found = measure(command, cache, name, path, "-o", folder / "out.jsonl", "--device", self.device)
            sizes = {"seconds": round(found.seconds, 1), "peak_mb": found.peak_mb}
            return {"command": name, "records": len(records), **sizes}

        def rows(name: str) -> list[dict[str, object]]:
            if name != "label":
                once(name, 1)  # converts its models
            return [once(name, times * _USUAL[name]) for times in (1, 10)]

        return self._table("scaling", commands, list(_USUAL), rows)

    def start_up(self) -> pd.DataFrame:
        """The median of five starts."""

        def rows(name: str) -> list[dict[str, object]]:
            start = partial(subprocess.run, [sys.executable, *_STARTS[name]], check=True, capture_output=True)
            return [{"command": name, "seconds": round(sorted(timed(start)[1] for _ in range(5))[2], 2)}]

        return self._table("start_up", list(_STARTS), list(_STARTS), rows)

    def _records(self, name: str, count: int) -> list:  # type: ignore[type-arg]
        if name == "summarise":
            return self.articles.split(self.articles.journals[0], "test", count)
        return sections.held_out(self.reviews, count)

    def _inputs(self, name: str) -> list[str] | None:
        """None if they are not there."""
        if name in _STARTS:
            return []
        if name in ("candidates", "search", "summarise"):
            return [COMBINATIONS] if self.workspace.has(COMBINATIONS) and self.articles.both("val") else None
        return [of_sections.CORPUS] if self.workspace.has(of_sections.CORPUS) and self.reviews.can_train else None

    def _table(
        self,
        table: str,
        names: Sequence[str],
        known: Sequence[str],
        rows: Callable[[str], list[dict[str, object]]],
        **settings: object,
    ) -> pd.DataFrame:
        if unknown := [name for name in names if name not in known]:
            raise UsageError(f"Unknown step {unknown[0]!r}: use any of {', '.join(known)}.")
        settings |= {"machine": [platform.node(), count_cores(), self.device]}
        parts = {}
        for name in names:
            if (inputs := self._inputs(name)) is not None:
                file, make = f"timings/{table}/{name}.csv", lambda name=name: pd.DataFrame(rows(name))
                parts[file] = self.workspace.table(file, make, inputs=inputs, settings=settings)
        joined = partial(pd.concat, [*parts.values()] or [pd.DataFrame()])
        return self.workspace.table(f"results/speed/{table}.csv", joined, inputs=list(parts))
