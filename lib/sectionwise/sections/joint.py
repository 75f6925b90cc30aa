"""The joint labeller: one sequence model that sees the summary's flow and its match to the abstract.

Each kind of evidence (see `evidence`) is projected to one width and added; a BiLSTM reads the sums. In
training a review's headings, paragraphs and abstract are each hidden at random, so the same weights serve
summaries that lack them. Several such networks are averaged, and one temperature calibrates the result.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sectionwise.corpus.records import SECTIONS, Reference
from sectionwise.runtime.embeddings import DIMENSIONS
from sectionwise.runtime.training import Example
from sectionwise.sections.classifier import BiLSTM, SectionModel, targets
from sectionwise.sections.evidence import WIDTHS, WORD_BUCKETS

EVIDENCE = ("position", "abstract", "headings", "paragraphs", "words")
_HIDDEN_SHARE = {"position": 0.0, "abstract": 0.1, "headings": 0.15, "paragraphs": 0.25}
_WIDTH, _STATES, _WORD_WIDTH = 128, 64, 16
_WORD_DROPOUT = 0.5


class JointNetwork(SectionModel):
    def __init__(self, evidence: Sequence[str] = EVIDENCE) -> None:
        super().__init__()
        self.sentence = nn.Linear(DIMENSIONS, _WIDTH)
        self.groups = nn.ModuleDict({k: nn.Linear(WIDTHS[k], _WIDTH, bias=False) for k in evidence if k in WIDTHS})
        self.words = HashedWords() if "words" in evidence else None
        self.dropout = nn.Dropout(0.3)
        self.context = BiLSTM(_WIDTH, _STATES)
        self.output = nn.Linear(_WIDTH + 2 * _STATES, len(SECTIONS))

    def forward(self, batch: Example) -> Tensor:
        summed = self.sentence(self.dropout(3 * batch["pls"]))
        if self.words is not None:
            summed = summed + self.words(batch["words"])
        for name, project in self.groups.items():
            group = batch[name]
            if name == "headings":
                group = torch.cat([self.dropout(1.5 * group[..., :DIMENSIONS]), group[..., DIMENSIONS:]], dim=2)
            if self.training:
                group = group * (torch.rand(len(group), 1, 1, device=group.device) >= _HIDDEN_SHARE[name])
            summed = summed + project(group)
        alone = self.dropout(nn.functional.gelu(summed))
        logits: Tensor = self.output(torch.cat([alone, self.dropout(self.context(alone, batch["mask"]))], dim=2))
        return logits


class HashedWords(nn.Module):
    """A bag of words and word pairs. Embeddings carry a sentence's topic; its section shows more in its phrasing."""

    def __init__(self) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(WORD_BUCKETS, _WORD_WIDTH, mode="sum", padding_idx=0)
        nn.init.zeros_(self.table.weight)
        self.project = nn.Linear(_WORD_WIDTH, _WIDTH)

    def forward(self, ids: Tensor) -> Tensor:
        flat = ids.flatten(0, 1)
        scale = (flat > 0).sum(dim=1, keepdim=True).clamp(min=1) ** 0.5
        if self.training:
            flat = flat * (torch.rand(flat.shape, device=flat.device) > _WORD_DROPOUT)
            scale = scale * (1 - _WORD_DROPOUT)
        projected: Tensor = self.project(self.table(flat) / scale)
        return projected.view(*ids.shape[:2], _WIDTH)


class JointLabeller(SectionModel):
    """An average of networks. The runner-up is a sentence's second section if its probability reaches `toss_up`."""

    def __init__(
        self, members: int = 1, evidence: Sequence[str] = EVIDENCE, temperature: float = 1.0, toss_up: float = 0.3
    ) -> None:
        super().__init__()
        self.members = nn.ModuleList(JointNetwork(evidence) for _ in range(members))
        self.evidence, self.temperature, self.toss_up = list(evidence), temperature, toss_up

    @property
    def settings(self) -> dict[str, object]:
        fitted = {"temperature": self.temperature, "toss_up": self.toss_up}
        return {"members": len(self.members), "evidence": self.evidence, **fitted}

    def forward(self, batch: Example) -> Tensor:
        return torch.stack([member(batch) for member in self.members]).mean(dim=0) / self.temperature

    def calibrate(self, examples: Sequence[Example], references: Sequence[Reference]) -> None:
        """Fit the temperature by likelihood, and the toss-up threshold by F1 on the reference's toss-ups."""
        self.temperature = 1.0
        labelled = np.array([section is not None for r in references for section in r.sections])
        truth = torch.tensor([SECTIONS.index(section) for r in references for section in r.sections if section])
        logits = torch.from_numpy(np.concatenate(self.probabilities(examples))[labelled]).clamp(min=1e-12).log()
        choices = [step / 20 for step in range(10, 41)]
        self.temperature = min(choices, key=lambda t: float(nn.functional.cross_entropy(logits / t, truth)))

        pairs = [{a, b} for r in references for a, b in zip(r.sections, r.second_sections, strict=True) if a]
        top = (logits / self.temperature).softmax(dim=1).topk(2)
        found = np.array(
            [{SECTIONS[a], SECTIONS[b]} == pair for (a, b), pair in zip(top.indices.tolist(), pairs, strict=True)]
        )
        runner_up, wanted = top.values[:, 1].numpy(), sum(None not in pair for pair in pairs)

        def f1(threshold: float) -> float:
            return float(2 * found[runner_up >= threshold].sum() / max(1, (runner_up >= threshold).sum() + wanted))

        self.toss_up = max((0.4, 0.35, 0.3, 0.25, 0.2), key=f1)  # below 0.2 it is no toss-up


def reference_targets(reference: Reference) -> Tensor:
    """The reference section; in a toss-up, a quarter of the weight goes to the second section."""
    pairs = list(zip(reference.sections, reference.second_sections, strict=True))
    first = targets([[a] if a else [] for a, _ in pairs])
    return 0.75 * first + 0.25 * targets([[b or a] if a else [] for a, b in pairs])
