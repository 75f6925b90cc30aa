"""Several searches in step."""

from collections.abc import Sequence
from functools import partial

import torch

from sectionwise.runtime.adapters import load_tuned
from sectionwise.runtime.device import keep_freed_memory
from sectionwise.runtime.training import one_thread
from sectionwise.summaries.beams.bart import Bart
from sectionwise.summaries.beams.search import PROMPT, Search
from sectionwise.summaries.decoders import Decoded, Request, Tuned


class TreeDecoder:
    """A call takes one core, and several threads may each make one."""

    def __init__(self, tuned: Tuned, *, exact: bool = False) -> None:
        keep_freed_memory()
        self._bart = Bart(load_tuned(tuned.base, tuned.adapter, tuned.strength).requires_grad_(False), exact=exact)
        self._vocabulary, self._common = tuned.vocabulary, tuned.common_tokens or self._bart.config.vocab_size

    @torch.inference_mode()
    @one_thread()
    def __call__(self, requests: Sequence[Request]) -> list[Decoded]:
        """The requests must ask for equally many beams. Each gets what it would get alone."""
        allowed = list(map(self._allowed, requests))
        searches, shared = list(map(partial(Search, self._bart), requests, allowed)), torch.cat(allowed).unique()
        columns = {search: torch.searchsorted(shared, own) for search, own in zip(searches, allowed, strict=True)}
        output, position = self._bart.output_layer(shared), 0
        while running := [search for search in searches if search.running]:
            tokens, caches = [one.tokens(position) for one in running], [one.cache for one in running]
            states = self._bart.step(tokens, position, caches)
            position += 1
            if position >= PROMPT:
                for search, logits in zip(running, output(states).split(list(map(len, tokens))), strict=True):
                    search.advance(logits.gather(2, columns[search].expand(*logits.shape[:2], -1)))
        return [search.best() for search in searches]

    def _allowed(self, request: Request) -> torch.Tensor:
        read = {number for source in request.sources for number in source}
        return torch.tensor(self._vocabulary.shortlist(read, self._common))
