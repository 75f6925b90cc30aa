"""Notebook 03, second half: the joint labeller, and the variants of it that the ablation compares."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path

import pandas as pd
import torch

from sectionwise.runtime.training import Example
from sectionwise.runtime.weights import load_model, save_model
from sectionwise.sections.joint import EVIDENCE, JointLabeller, JointNetwork, reference_targets
from sectionwise.sections.presets import JOINT_MEMBERS, JOINT_SCHEDULE, STUDENT_SCHEDULE
from sectionwise.sections.stages.alignment import ALIGNER
from sectionwise.sections.stages.run import Run


@dataclass(frozen=True)
class Variant:
    file: str
    evidence: Sequence[str] = EVIDENCE
    members: int = 1
    teacher: str | None = None  # the model whose probabilities label the `auto` split for this one


JOINT = "models/joint.safetensors"
_ENSEMBLE = "models/joint-ensemble.safetensors"
# Each adds one thing to the one before, and the last is the labeller.
VARIANTS = {
    "sentence and position": Variant("models/joint-position.safetensors", EVIDENCE[:1]),
    **{
        f"+ {EVIDENCE[n]}": Variant(f"models/joint-{EVIDENCE[n]}.safetensors", EVIDENCE[: n + 1])
        for n in range(1, len(EVIDENCE))
    },
    "+ ensemble": Variant(_ENSEMBLE, members=JOINT_MEMBERS),
    "+ self-training": Variant(JOINT, members=JOINT_MEMBERS, teacher=_ENSEMBLE),
}
_LABELLED_REPEATS = 2  # how often a labelled review is seen in an epoch of self-training


def train_joint(run: Run) -> pd.DataFrame:
    """Train every variant. Gives each one's size and what calibration chose for it."""
    trainer, rows = _Trainer(run), []
    for name, variant in VARIANTS.items() if run.can_train else ():
        inputs = [ALIGNER, *filter(None, [variant.teacher])]
        settings = {"variant": asdict(variant), "schedules": [asdict(JOINT_SCHEDULE), asdict(STUDENT_SCHEDULE)]}
        path = run.produce(variant.file, partial(trainer.train, variant, inputs), inputs, seed=run.seed, job=settings)
        model = load_model(JointLabeller, path)
        rows.append((name, sum(p.numel() for p in model.parameters()), model.temperature, model.toss_up))
    return pd.DataFrame(rows, columns=["variant", "parameters", "temperature", "toss_up"])


class _Trainer:
    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def labelled(self) -> dict[str, list[Example]]:
        found = {}
        for split in ("train", "validation"):
            references = (self.run.corpus.references[review.id] for review in self.run.corpus.split(split))
            examples = zip(self._evidence(split), references, strict=True)
            found[split] = [example | {"targets": reference_targets(reference)} for example, reference in examples]
        return found

    def _evidence(self, split: str) -> list[Example]:
        return self.run.trained.evidence(self.run.corpus.split(split))

    def _taught(self, teacher: str) -> list[Example]:
        examples = self._evidence("auto")
        beliefs = load_model(JointLabeller, self.run.workspace.need(teacher), self.run.device).probabilities(examples)
        return [
            example | {"targets": torch.from_numpy(belief)} for example, belief in zip(examples, beliefs, strict=True)
        ]

    def train(self, variant: Variant, inputs: Sequence[str], path: Path) -> None:
        run, train, validation, schedule = self.run, self.labelled["train"], self.labelled["validation"], JOINT_SCHEDULE
        if variant.teacher:
            train, schedule = _LABELLED_REPEATS * train + self._taught(variant.teacher), STUDENT_SCHEDULE
        model, build = JointLabeller(0, variant.evidence), partial(JointNetwork, variant.evidence)
        for member in range(variant.members):
            fitted = run.fit(
                "joint", build, train, validation, schedule, inputs, member, evidence=list(variant.evidence)
            )
            model.members.append(fitted.model)
        model.eval().calibrate(
            validation, [run.corpus.references[review.id] for review in run.corpus.split("validation")]
        )
        save_model(model, path)
