"""One training loop for every small model: early stopping on validation loss, and exact resumption."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from sectionwise.errors import SectionwiseError
from sectionwise.runtime.batches import in_halves
from sectionwise.runtime.device import reduced_precision
from sectionwise.runtime.files import atomic

Example = dict[str, Tensor]


class Trainable(nn.Module):
    def loss(self, batch: Example) -> tuple[Tensor, Tensor]:
        """The summed loss, and how many items it covers."""
        raise NotImplementedError


M = TypeVar("M", bound=Trainable)
R = TypeVar("R")


@dataclass(frozen=True)
class Schedule:
    rate: float
    batch_size: int
    max_epochs: int
    patience: int = 5
    optimiser: Literal["adam", "sgd"] = "adam"
    weight_decay: float = 0.0
    decay: float = 1.0  # the rate is multiplied by this after each epoch
    one_thread: bool = True
    bf16: bool = False  # for training steps, on a CPU that has instructions for it; it slows batches of one


@dataclass(frozen=True)
class Fit(Generic[M]):
    """A model as it was at its best epoch, and the validation loss after every epoch."""

    model: M
    losses: list[float]


def fit(
    build: Callable[[], M],
    train: Sequence[Example],
    validation: Sequence[Example],
    schedule: Schedule,
    *,
    seed: int,
    device: str,
    checkpoint: Path,
    name: str,
) -> Fit[M]:
    """Train, going on from `checkpoint` if it exists.

    Each epoch is seeded afresh from the seed and its number, so a resumed run repeats an unbroken one.
    """
    torch.manual_seed(seed)
    model = build().to(device)
    kind = torch.optim.AdamW if schedule.optimiser == "adam" else torch.optim.SGD
    optimiser = kind(model.parameters(), lr=schedule.rate, weight_decay=schedule.weight_decay)
    state: dict[str, Any] = {"losses": [], "best": _snapshot(model)}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        if not _finished(state["losses"], schedule):
            model.load_state_dict(state["model"])
            optimiser.load_state_dict(state["optimiser"])
    losses = state["losses"]
    bar = tqdm(total=schedule.max_epochs, initial=len(losses), desc=name, unit=" epochs", delay=3, mininterval=1)
    with bar, one_thread() if schedule.one_thread else nullcontext():
        while not _finished(losses, schedule):
            torch.manual_seed(seed * 1000 + len(losses) + 1)
            optimiser.param_groups[0]["lr"] = schedule.rate * schedule.decay ** len(losses)
            _train_epoch(model, optimiser, train, schedule, device)
            loss = _mean_loss(model, validation, schedule.batch_size, device)
            if loss < min(losses, default=math.inf):
                state["best"] = _snapshot(model)
            losses.append(loss)
            progress = {"losses": losses, "best": state["best"]}
            if not _finished(losses, schedule):
                progress |= {"model": model.state_dict(), "optimiser": optimiser.state_dict()}
            with atomic(checkpoint) as partial, partial.open("wb") as file:
                torch.save(progress, file)
            bar.update()
    model.load_state_dict(state["best"])
    return Fit(model.eval(), losses)


@contextmanager
def one_thread() -> Iterator[None]:
    """Small models gain little from more threads, and crawl on them if another process takes a core."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _finished(losses: list[float], schedule: Schedule) -> bool:
    since_best = len(losses) - 1 - losses.index(min(losses)) if losses else 0
    return len(losses) >= schedule.max_epochs or since_best >= schedule.patience


def _snapshot(model: nn.Module) -> dict[str, Tensor]:
    return {name: value.detach().cpu().clone() for name, value in model.state_dict().items()}


def _train_epoch(
    model: Trainable, optimiser: torch.optim.Optimizer, examples: Sequence[Example], schedule: Schedule, device: str
) -> None:
    model.train()
    for rows in _shuffled_batches(examples, schedule.batch_size):
        with reduced_precision(device) if schedule.bf16 and device == "cpu" else nullcontext():
            total, count = model.loss(collate([examples[row] for row in rows], device))
        optimiser.zero_grad()
        (total / count.clamp(min=1)).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        optimiser.step()


def _shuffled_batches(examples: Sequence[Example], size: int) -> list[list[int]]:
    """Random batches, each of examples of about one size, so that little is padding."""
    order = torch.randperm(len(examples)).tolist()
    batches = []
    for start in range(0, len(order), 8 * size):
        pool = sorted(order[start : start + 8 * size], key=lambda row: _size(examples[row]))
        batches += [pool[at : at + size] for at in range(0, len(pool), size)]
    return [batches[at] for at in torch.randperm(len(batches)).tolist()]


@torch.no_grad()
def _mean_loss(model: Trainable, examples: Sequence[Example], size: int, device: str) -> float:
    model.eval()
    parts = [model.loss(collate(some, device)) for some in _sorted_batches(examples, examples, max(size, 16))]
    count = sum(float(count) for _, count in parts)
    if not count:
        raise SectionwiseError("The validation split has no label or link to measure a loss on: add some.")
    mean = sum(float(total) for total, _ in parts) / count
    return mean if math.isfinite(mean) else math.inf


def predict(
    model: nn.Module, work: Callable[[Example], Iterable[R]], examples: Sequence[Example], size: int
) -> list[R]:
    """A result for each example, still padded. `work` gives those of one batch."""
    found: dict[int, R] = {}
    for rows in _sorted_batches(range(len(examples)), examples, size):
        results = in_halves(lambda some: work(collate([examples[at] for at in some], device_of(model))), rows)
        found.update(zip(rows, results, strict=True))
    return [found[row] for row in range(len(examples))]


def _sorted_batches(items: Sequence[R], examples: Sequence[Example], size: int) -> Iterator[list[R]]:
    """An item for each example, in batches in order of size. Very large examples go in smaller batches."""
    batch: list[R] = []
    for item, example in sorted(zip(items, examples, strict=True), key=lambda pair: _size(pair[1])):
        if len(batch) == size or (batch and len(batch) * _size(example) > 4_000_000):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _size(example: Example) -> int:
    return sum(value.numel() for value in example.values())


def collate(examples: Sequence[Example], device: str = "cpu") -> Example:
    """Stack examples, padding every axis with zeros. Floats become fp32."""
    batch = {}
    for key, first in examples[0].items():
        shape = [max(sizes) for sizes in zip(*(example[key].shape for example in examples), strict=True)]
        padded = torch.zeros(len(examples), *shape, dtype=torch.float32 if first.is_floating_point() else first.dtype)
        for row, example in enumerate(examples):
            padded[row][tuple(slice(size) for size in example[key].shape)] = example[key]
        batch[key] = padded.to(device)
    return batch


def device_of(model: nn.Module) -> str:
    return str(next(model.parameters()).device)
