"""Two engines that embed sentences: CTranslate2 for speed on a CPU, sentence-transformers as the reference."""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np

from sectionwise.runtime.batches import by_tokens, token_budget
from sectionwise.runtime.conversion import converted
from sectionwise.runtime.device import count_cores, gpu_precision
from sectionwise.runtime.hub import ModelFiles, quiet_transformers

_BATCH_TOKENS, _REFERENCE_TOKENS = 192, 1024


class ReferenceEngine:
    """sentence-transformers on any device: in fp32 on a CPU."""

    def __init__(self, model: ModelFiles, device: str) -> None:
        from sentence_transformers import SentenceTransformer

        quiet_transformers()
        self._model, self._device = SentenceTransformer(str(model.folder), device=device), device

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        ids = self._model.tokenizer(list(texts), truncation=True, max_length=self._model.max_seq_length).input_ids
        with gpu_precision(self._device):
            budget = token_budget(self._device) or _REFERENCE_TOKENS
            return np.array(by_tokens(self._encode, texts, list(map(len, ids)), budget))

    def _encode(self, texts: Sequence[str]) -> np.ndarray:
        options = {"batch_size": len(texts), "normalize_embeddings": True, "show_progress_bar": False}
        return self._model.encode(list(texts), **options)


class FastEngine:
    """CTranslate2 in int8, one batch on each core, with mean pooling or the first token's state.

    A batch holds sentences of one length only. Nothing is padded, so a sentence gets the same vector
    whatever it is embedded with.
    """

    def __init__(
        self, model: ModelFiles, adapter: Path | None = None, *, most_tokens: int = 0, first_token: bool = False
    ) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        if not most_tokens:
            most_tokens = json.loads((model.folder / "sentence_bert_config.json").read_bytes())["max_seq_length"]
        self._tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(most_tokens)
        self._cores, self._pool = count_cores(), slice(1 if first_token else None)
        self._encoder = ctranslate2.Encoder(
            str(converted(model, adapter)), compute_type="int8", inter_threads=self._cores, intra_threads=1
        )

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        ids = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        order = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        batches = []
        for length, rows in groupby((ids[row] for row in order), key=len):
            alike, size = list(rows), max(1, _BATCH_TOKENS // length)
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        with ThreadPoolExecutor(self._cores) as pool:
            vectors = np.concatenate(list(pool.map(self._pooled, batches)))[np.argsort(order)]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def _pooled(self, batch: list[list[int]]) -> np.ndarray:
        return np.array(self._encoder.forward_batch(batch).last_hidden_state)[:, self._pool].mean(axis=1)
