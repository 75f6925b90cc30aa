"""One request's beam search, by the rules of transformers' `generate` with early stopping."""

import torch
from torch import Tensor

from sectionwise.summaries.beams.bart import Bart
from sectionwise.summaries.beams.cache import TreeCache
from sectionwise.summaries.decoders import NO_REPEAT, Decoded, Request

PROMPT = 2  # tokens: the decoder's start, and the source's first


class Search:
    """`allowed` holds the tokens that it may write, in order. Within the search, a token is its place there."""

    def __init__(self, bart: Bart, request: Request, allowed: Tensor) -> None:
        self.cache = TreeCache(list(map(bart.read, request.sources)), request.each)
        self.running = list(range(len(request.sources)))
        self._request, self._allowed = request, allowed
        self._end = int(torch.searchsorted(allowed, bart.config.eos_token_id))
        prompts = torch.tensor([[bart.config.decoder_start_token_id, source[0]] for source in request.sources])
        self._written = torch.searchsorted(allowed, prompts)[:, None].expand(-1, request.each, -1)
        self._scores = torch.eye(request.each)[0].log().expand(len(prompts), -1)  # beams begin alike, so one counts
        self._finished: list[list[tuple[float, list[int]]]] = [[] for _ in prompts]

    def tokens(self, position: int) -> Tensor:
        """[running sources, beams]"""
        return self._allowed[self._written[:, :, position]]

    def advance(self, logits: Tensor) -> None:
        """Twice as many ways on are weighed as there are beams, so that enough are left if some of them end."""
        beams, length = self._request.each, self._written.shape[2] + 1 - PROMPT
        logits = _without_repeats(logits, self._written, self._request.penalty)
        if length <= self._request.least:
            logits[:, :, self._end] = -torch.inf
        scores, best = (self._scores[:, :, None] + logits.log_softmax(dim=2)).flatten(1).topk(2 * beams)
        parents, tokens = best // len(self._allowed), best % len(self._allowed)
        written = torch.cat([self._written.take_along_dim(parents[:, :, None], dim=1), tokens[:, :, None]], dim=2)

        ended = (tokens == self._end) | (length == self._request.most)
        for row, rank in ended[:, :beams].nonzero().tolist():
            found = float(scores[row, rank]) / length, self._allowed[written[row, rank, PROMPT:]].tolist()
            self._finished[self.running[row]].append(found)

        going_on = ended.argsort(dim=1, stable=True)[:, :beams]
        self._scores, self._written = scores.gather(1, going_on), written.take_along_dim(going_on[:, :, None], dim=1)
        self.cache.follow(parents.gather(1, going_on))
        rows = [row for row, source in enumerate(self.running) if len(self._finished[source]) < beams]
        if len(rows) < len(self.running):
            self.cache.keep(rows)
            self.running = [self.running[row] for row in rows]
            self._scores, self._written = self._scores[rows], self._written[rows]

    def best(self) -> Decoded:
        """For each source, its beams by their mean log-probability."""
        ranked = (sorted(own, key=lambda found: -found[0]) for own in self._finished)
        return [[ids for _, ids in own[: self._request.each]] for own in ranked]


def _without_repeats(logits: Tensor, written: Tensor, penalty: float) -> Tensor:
    """Penalise the tokens that a beam has written, and bar those that would repeat `NO_REPEAT` of them in a row."""
    seen = logits.gather(2, written[:, :, 1:])
    logits.scatter_(2, written[:, :, 1:], torch.where(seen < 0, seen * penalty, seen / penalty))
    if written.shape[2] >= NO_REPEAT:
        runs = written.unfold(2, NO_REPEAT, 1)
        repeats = (runs[..., :-1] == written[:, :, None, 1 - NO_REPEAT :]).all(dim=3)
        logits.scatter_add_(2, runs[..., -1], torch.where(repeats, -torch.inf, 0.0))
    return logits
