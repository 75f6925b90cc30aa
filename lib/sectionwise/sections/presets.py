"""The two presets. `paper` has the paper's models and settings; `small` runs on two cores and is what we ship."""

from dataclasses import dataclass

from sectionwise.errors import UsageError
from sectionwise.runtime.training import Schedule

MANUAL_REVIEWS = 74  # the size of the paper's manually aligned training split


@dataclass(frozen=True)
class Preset:
    pair_model: str | None  # the transformer that scores sentence pairs, if any
    classifier_schedules: tuple[Schedule, ...]  # one for each learning rate to try


PRESETS = {
    "small": Preset(
        None, tuple(Schedule(rate, batch_size=32, max_epochs=100, bf16=True) for rate in (0.003, 0.01, 0.03, 0.1))
    ),
    "paper": Preset(
        "google-bert/bert-base-uncased",
        tuple(
            Schedule(rate, batch_size=1, max_epochs=100, optimiser="sgd")
            for rate in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0)
        ),
    ),
}
PAIR_SCHEDULE = Schedule(2e-5, batch_size=16, max_epochs=2, weight_decay=0.01, one_thread=False)
MANUAL_ALIGNER_SCHEDULE = Schedule(0.01, batch_size=8, max_epochs=40)
ALIGNER_SCHEDULE = Schedule(0.01, batch_size=16, max_epochs=20, decay=0.85)
JOINT_SCHEDULE = Schedule(0.003, batch_size=16, max_epochs=20, patience=3, weight_decay=0.05, decay=0.9)
STUDENT_SCHEDULE = Schedule(0.003, batch_size=32, max_epochs=6, patience=3, weight_decay=0.05, decay=0.65)
JOINT_MEMBERS = 3


def get_preset(name: str) -> Preset:
    if name not in PRESETS:
        raise UsageError(f"Unknown preset {name!r}: use {' or '.join(PRESETS)}.")
    return PRESETS[name]
