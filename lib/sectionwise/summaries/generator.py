"""Candidate summaries of one segment (§4.1).

Sixteen beams of one search are near copies, and leave a re-ranker little to choose from. So the generator may be
shown four views of the segment, and give four beams for each. The first view is always the segment as it stands.
"""

import json
import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock

from sectionwise.corpus.sentences import split_sentences
from sectionwise.errors import UsageError
from sectionwise.runtime.adapters import read_card
from sectionwise.runtime.device import pick_engine
from sectionwise.runtime.hub import fetch_model
from sectionwise.summaries.decoders import Decoded, FastDecoder, ReferenceDecoder, Request, Tuned
from sectionwise.summaries.segments import head
from sectionwise.summaries.vocabulary import Vocabulary

CANDIDATES = 16
STRATEGIES = ("beams", "sampling", "gaps")
_VIEWS = 4
_GROUP = 4  # requests that one core decodes in step
_LEAST, _MOST = 0.85, 1.15  # of the usual length of the targets that the generator learnt from
# Beam search says the same thing over and over in eLife's long summaries. A higher penalty makes the model invent.
_PENALTY = {"elife": 1.15, "plos": 1.05}
_WHOLE = re.compile(r"""[.?!]["'’”)\]]*$""")


class Generator:
    """Below a `strength` of 1, a LoRA adapter counts for less, and the model keeps closer to its source."""

    def __init__(
        self, path: Path, device: str, *, strength: float = 1, engine: str = "auto", cache: Path | None = None
    ) -> None:
        self.card = read_card(path)
        self.engine = pick_engine(engine, device)
        base = fetch_model(self.card.base)
        self.vocabulary = Vocabulary(base)
        self.tuned = Tuned(base, path, strength, self.vocabulary, self.card.use["common_tokens"])
        self.device, self._cache = device, cache
        self._loading = Lock()

    def request(self, sentences: Sequence[str], strategy: str, journal: str) -> Request:
        """`strategy` is one of `STRATEGIES`, or `greedy` for a single text."""
        reads, usual = self.card.use["source_tokens"], self.card.use["usual_tokens"]
        shown = [" ".join(head(view, reads, self.vocabulary.count)) for view in views(sentences, strategy)]
        sources = [self.vocabulary.encode(text, reads) for text in shown]
        least = int(_LEAST * min(usual, len(sources[0])))  # more than the source holds would have to be invented
        each = 1 if strategy == "greedy" else CANDIDATES // len(sources)
        return Request(sources, each, least, min(int(_MOST * usual), 1020), _PENALTY[journal], strategy == "sampling")

    def write(self, request: Request) -> list[str]:
        return self.write_group([request])[0]

    def write_group(self, requests: Sequence[Request]) -> list[list[str]]:
        """Each request gets what it would get alone."""
        if self._in_step(requests):
            with self._loading:
                together = self._tree_decoder
            return list(map(self.texts, requests, together(requests)))
        with self._loading:
            decode = self._decoder
        return [self.texts(request, decode(request)) for request in requests]

    def group_size(self, requests: Sequence[Request], workers: int = 1) -> int:
        """How many to give `write_group` at once, leaving no worker idle."""
        return min(_GROUP, math.ceil(len(requests) / workers)) if self._in_step(requests) else 1

    def texts(self, request: Request, decoded: Decoded) -> list[str]:
        end, outputs = request.sources[0][-1], (ids for beams in decoded for ids in beams)
        return [whole_sentences(self.vocabulary.decode(ids), finished=ids[-1:] == [end]) for ids in outputs]

    def _in_step(self, requests: Sequence[Request]) -> bool:
        """Whether these are beam searches of one width, and the tree decoder can run them."""
        widths = {1 if request.sample else request.each for request in requests}
        if len(widths) != 1 or widths == {1} or (self.engine, self.device) != ("fast", "cpu"):
            return False
        from sectionwise.runtime.int8 import has_int8

        return has_int8() and json.loads((self.tuned.base.folder / "config.json").read_bytes())["model_type"] == "bart"

    @cached_property
    def _tree_decoder(self) -> Callable[[Sequence[Request]], list[Decoded]]:
        from sectionwise.summaries.beams.decoder import TreeDecoder

        return TreeDecoder(self.tuned)

    @cached_property
    def _decoder(self) -> Callable[[Request], Decoded]:
        parts = self.tuned, self.device
        return FastDecoder(*parts, cache=self._cache) if self.engine == "fast" else ReferenceDecoder(*parts)


def views(sentences: Sequence[str], strategy: str) -> list[Sequence[str]]:
    """With `gaps`, three more views each leave out every third sentence, in turn, but never the first."""
    if strategy == "gaps":
        thinned = ([s for at, s in enumerate(sentences) if not at or at % 3 != gap] for gap in range(_VIEWS - 1))
        return [sentences, *thinned]
    return [sentences]


def check_decoding(strategy: str, strength: float) -> None:
    if strategy not in STRATEGIES:
        raise UsageError(f"Unknown strategy {strategy!r}: use {', '.join(STRATEGIES)}.")
    if not 0 <= strength <= 1:
        raise UsageError("The parameter strength must be from 0 to 1.")


def whole_sentences(text: str, *, finished: bool) -> str:
    """Drop a sentence that was cut short or written twice. A text that hit its limit may stop at `0.` or `E.`"""
    sentences = split_sentences(text)
    if sentences and not (finished and _WHOLE.search(sentences[-1])):
        sentences.pop()
    return " ".join(dict.fromkeys(sentences))
