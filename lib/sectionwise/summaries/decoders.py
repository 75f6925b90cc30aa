"""Decoding with a fine-tuned BART: in transformers as the reference, and in CTranslate2 where `beams` cannot.

A request holds the views of one segment and nothing else, so no text depends on what it is run with.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sectionwise.runtime.adapters import load_tuned
from sectionwise.runtime.batches import by_tokens, token_budget
from sectionwise.runtime.conversion import converted
from sectionwise.runtime.device import count_cores, gpu_precision, keep_freed_memory
from sectionwise.runtime.hub import ModelFiles
from sectionwise.summaries.vocabulary import Vocabulary

# BART's usual 3 would forbid naming anything of three tokens twice, and the model would misspell it instead.
NO_REPEAT = 5
_TOP_K, _TEMPERATURE, _SEED = 10, 0.8, 0

Decoded = list[list[list[int]]]  # for each source, each output's tokens, with the end token if there was one


@dataclass(frozen=True)
class Request:
    """`each` outputs for each source, of `least` to `most` tokens: the best beams, or samples."""

    sources: Sequence[Sequence[int]]
    each: int
    least: int
    most: int
    penalty: float = 1.0  # on the logit of each token that has been written already
    sample: bool = False


@dataclass(frozen=True)
class Tuned:
    """A base model with its fine-tuning. `common_tokens` is the size of its shortlist, or 0 for none."""

    base: ModelFiles
    adapter: Path
    strength: float
    vocabulary: Vocabulary
    common_tokens: int


class FastDecoder:
    """On a CPU, each core serves one request."""

    def __init__(self, tuned: Tuned, device: str, *, precision: str = "", cache: Path | None = None) -> None:
        keep_freed_memory()
        self._vocabulary, self._common = tuned.vocabulary, tuned.common_tokens
        kind, _, index = device.partition(":")
        precision = precision or ("float16" if kind == "cuda" else "int8")
        self._folder = converted(
            tuned.base,
            tuned.adapter,
            strength=tuned.strength,
            precision=precision,
            cache=cache,
            finish=self._write_shortlist,
        )
        self._place = {"device": "cuda", "device_index": int(index or 0)} if kind == "cuda" else {}
        self._translator = self._load(1 if kind == "cuda" else count_cores())

    def __call__(self, request: Request) -> Decoded:
        import ctranslate2

        tokens, translator = self._vocabulary.tokens, self._translator
        search: dict[str, Any] = {"beam_size": request.each}
        if request.sample:  # each thread is seeded once, so samples repeat only on a new one
            ctranslate2.set_random_seed(_SEED)
            translator = self._load(1)
            search = {"beam_size": 1, "sampling_topk": _TOP_K, "sampling_temperature": _TEMPERATURE}
        results = translator.translate_batch(
            [[tokens[number] for number in source] for source in request.sources],
            target_prefix=[[tokens[source[0]]] for source in request.sources],
            num_hypotheses=request.each,
            min_decoding_length=request.least + 1,
            max_decoding_length=request.most + 1,
            max_input_length=0,
            no_repeat_ngram_size=NO_REPEAT,
            repetition_penalty=request.penalty,
            use_vmap=bool(self._common),
            return_end_token=True,
            **search,
        )
        number: Any = self._vocabulary.tokenizer.token_to_id
        return [[list(map(number, written[1:])) for written in result.hypotheses] for result in results]

    def _load(self, workers: int) -> Any:
        import ctranslate2

        return ctranslate2.Translator(str(self._folder), inter_threads=workers, intra_threads=1, **self._place)

    def _write_shortlist(self, folder: Path) -> None:
        """CTranslate2's vocabulary map: a line of tokens that are always allowed, then those that each token allows."""
        tokens = self._vocabulary.tokens
        lines = ["\t" + " ".join(tokens[: self._common])]
        lines += [f"{t}\t{' '.join(tokens[n] for n in self._vocabulary.forms(at))}" for at, t in enumerate(tokens)]
        (folder / "vmap.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


class ReferenceDecoder:
    """transformers on any device: in fp32, and one source at a time, on a CPU."""

    def __init__(self, tuned: Tuned, device: str, *, budget: int = 0) -> None:
        from transformers import GenerationConfig

        self._budget = budget or token_budget(device)
        self._model = load_tuned(tuned.base, tuned.adapter, tuned.strength).to(device)
        self._vocabulary, self._common = tuned.vocabulary, tuned.common_tokens
        names = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id")
        # A checkpoint's own settings, such as bart-large-cnn's length penalty, would make the engines differ.
        self._model.generation_config = GenerationConfig(**{name: getattr(self._model.config, name) for name in names})

    def __call__(self, request: Request) -> Decoded:
        import torch
        from torch.nn.utils.rnn import pad_sequence
        from transformers import RepetitionPenaltyLogitsProcessor

        model, config, latest = self._model, self._model.config, dict[str, Any]()
        barred = torch.full((config.vocab_size,), bool(self._common), device=model.device)
        barred[self._vocabulary.shortlist({number for ids in request.sources for number in ids}, self._common)] = False
        penalise = RepetitionPenaltyLogitsProcessor(float(request.penalty))

        def rescore(written: Any, scores: Any) -> Any:
            """As CTranslate2 does it: on the logits, where beam search here would give log-probabilities."""
            return penalise(written[:, 1:], latest["logits"]).masked_fill(barred | scores.isinf(), -torch.inf)

        search: dict[str, Any] = {"num_beams": request.each, "early_stopping": request.each > 1}
        if request.sample:
            torch.manual_seed(_SEED)
            search = {"do_sample": True, "top_k": _TOP_K, "temperature": _TEMPERATURE}
        end, device = config.eos_token_id, str(model.device)

        def generate(sources: Sequence[Sequence[int]]) -> Decoded:
            ids = pad_sequence([torch.tensor(one) for one in sources], True, config.pad_token_id).to(device)
            rows = model.generate(
                ids,
                attention_mask=ids != config.pad_token_id,
                decoder_input_ids=ids.new_tensor([[config.decoder_start_token_id, one[0]] for one in sources]),
                num_return_sequences=request.each,
                min_new_tokens=request.least,
                max_new_tokens=request.most,
                no_repeat_ngram_size=NO_REPEAT,
                logits_processor=[rescore],
                renormalize_logits=True,
                **search,
            )[:, 2:].tolist()
            rows = [row[: row.index(end) + 1] if end in row else row for row in rows]
            return [rows[at : at + request.each] for at in range(0, len(rows), request.each)]

        hook = model.register_forward_hook(lambda _, __, output: latest.update(logits=output.logits[:, -1].float()))
        with hook, gpu_precision(device):
            lengths = [request.each * (len(source) + request.most) for source in request.sources]
            return by_tokens(generate, request.sources, lengths, self._budget)
