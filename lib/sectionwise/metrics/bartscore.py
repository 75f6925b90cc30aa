"""BARTScore (Yuan et al., 2021): the mean log-probability of a summary's tokens, given its source."""

import math
from collections.abc import Sequence

import torch
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from sectionwise.runtime.hub import ModelFiles, quiet_transformers

MODEL = "facebook/bart-large-cnn"
MOST_TOKENS = 1024


@torch.no_grad()
def bartscore(predictions: Sequence[str], sources: Sequence[str], files: ModelFiles, device: str) -> list[float]:
    """Below zero, and higher is better. An empty prediction has no score."""
    quiet_transformers()
    tokenizer = AutoTokenizer.from_pretrained(files.folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(files.folder).to(device).eval()

    def tokens(text: str) -> torch.Tensor:
        return tokenizer(text, truncation=True, max_length=MOST_TOKENS, return_tensors="pt").input_ids.to(device)

    pairs = tqdm(list(zip(predictions, sources, strict=True)), desc="BARTScore", unit=" texts", delay=3)
    return [-float(model(tokens(source), labels=tokens(text)).loss) if text else math.nan for text, source in pairs]
