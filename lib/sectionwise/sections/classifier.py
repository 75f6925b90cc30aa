"""The section classifiers of Bakker and Kamps (§6.2).

Frozen sentence embeddings go into a linear layer, or into a one-layer BiLSTM of 2 × 48 states and then a
linear layer. The loss covers the sentences that have a target; one with several sections shares its target
equally among them.
"""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sectionwise.corpus.records import SECTIONS, Section
from sectionwise.runtime.embeddings import DIMENSIONS
from sectionwise.runtime.training import Example, Trainable, one_thread, predict


class BiLSTM(nn.Module):
    """A bidirectional LSTM that ignores padding.

    It reverses each sequence within its own length, which on a CPU is much faster than packing.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.back = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, steps: Tensor, mask: Tensor) -> Tensor:
        at = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(dim=1, keepdim=True) - 1 - at, at)
        rows = (mirror + mask.shape[1] * torch.arange(len(mask), device=mask.device)[:, None]).flatten()

        def mirrored(states: Tensor) -> Tensor:  # whole rows are copied, where a gather would index every number
            return states.flatten(0, 1).index_select(0, rows).view(states.shape)

        backwards = mirrored(self.back(mirrored(steps))[0])
        return torch.cat([self.ahead(steps)[0], backwards], dim=2)


class SectionModel(Trainable):
    """A model that gives every PLS sentence a logit for each section."""

    def loss(self, batch: Example) -> tuple[Tensor, Tensor]:
        """−Σ target · log softmax(logits); a sentence with no target adds nothing."""
        return -(batch["targets"] * self(batch).float().log_softmax(dim=2)).sum(), batch["targets"].sum()

    @torch.no_grad()
    @one_thread()
    def probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        padded = predict(self, lambda batch: self(batch).softmax(dim=2).cpu().numpy(), examples, 64)
        return [rows[: len(example["mask"])].copy() for rows, example in zip(padded, examples, strict=True)]


class Classifier(SectionModel):
    def __init__(self, bilstm: bool = True) -> None:
        super().__init__()
        self.settings = {"bilstm": bilstm}
        self.context = BiLSTM(DIMENSIONS, 48) if bilstm else None
        self.output = nn.Linear(2 * 48 if bilstm else DIMENSIONS, len(SECTIONS))

    def forward(self, batch: Example) -> Tensor:
        states = batch["pls"] if self.context is None else self.context(batch["pls"], batch["mask"])
        logits: Tensor = self.output(states)
        return logits


def classifier_example(vectors: np.ndarray, sections: Sequence[Collection[Section]] | None = None) -> Example:
    example = {"pls": torch.from_numpy(vectors), "mask": torch.ones(len(vectors), dtype=torch.bool)}
    return example if sections is None else example | {"targets": targets(sections)}


def targets(sections: Sequence[Collection[Section]]) -> Tensor:
    chosen = torch.tensor([[section in some for section in SECTIONS] for some in sections], dtype=torch.float32)
    return chosen / chosen.sum(dim=1, keepdim=True).clamp(min=1)
