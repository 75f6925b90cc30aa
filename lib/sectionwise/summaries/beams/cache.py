"""What one search attends to: its sources, and the tokens that its beams have written.

The usual cache has a row for each beam, and is copied at every step to follow the beams as they change places. On a
CPU that copying is the largest cost of decoding. But the beams of one source share most of their tokens. So here each
token is stored once, and a mask says which of the stored tokens each beam descends from.
"""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

_PRUNE_EVERY = 8  # steps


class TreeCache:
    """`read` has each source's keys and values: [layers, 2, 1, heads, tokens, width].

    `_written` is [layers, 2, sources, heads, slots, width], and `_mask` is [sources, beams, slots], 0 or -inf.
    """

    def __init__(self, read: Sequence[Tensor], beams: int) -> None:
        layers, _, _, heads, _, width = read[0].shape
        self._read = [[layer.unbind() for layer in source] for source in read]
        self._written = read[0].new_empty(layers, 2, len(read), heads, 0, width)
        self._mask = read[0].new_empty(len(read), beams, 0)
        self._beams, self._used = beams, 0

    def grow(self) -> None:
        """Give each beam a slot for its next token."""
        if self._used == self._mask.shape[2]:
            self._prune()
        self._used += self._beams
        self._mask[:, :, self._used - self._beams : self._used] = torch.eye(self._beams).log()

    def attend_to_written(self, layer: int, projected: Tensor) -> Tensor:
        """`projected` is the new tokens' queries, keys and values: [3, sources, heads, beams, width]."""
        stored = self._written[layer, :, :, :, : self._used]
        stored[:, :, :, -self._beams :] = projected[1:]
        return scaled_dot_product_attention(projected[0], stored[0], stored[1], self._mask[:, None, :, : self._used])

    def attend_to_read(self, layer: int, queries: Tensor) -> Tensor:
        pairs = zip(queries.split(1), self._read, strict=True)
        return torch.cat([scaled_dot_product_attention(own, *source[layer]) for own, source in pairs])

    def follow(self, parents: Tensor) -> None:
        """`parents` is [sources, beams]: the beam that each new one goes on from."""
        self._mask = self._mask.take_along_dim(parents[:, :, None], dim=1)

    def keep(self, sources: list[int]) -> None:
        self._written, self._mask = self._written[:, :, sources], self._mask[sources]
        self._read = [self._read[source] for source in sources]

    def _prune(self) -> None:
        """Fill the slots of tokens that no beam descends from, and make room for some more steps."""
        alive = (self._mask == 0).any(dim=1)
        self._used, room = int(alive.sum(dim=1).max()), _PRUNE_EVERY * self._beams
        for source, own in enumerate(alive):
            moved = own[self._used :].nonzero()[:, 0] + self._used
            free = (~own).nonzero()[: len(moved), 0]
            self._written[:, :, source, :, free] = self._written[:, :, source, :, moved]
            self._mask[source, :, free] = self._mask[source, :, moved]
        self._mask = pad(self._mask[:, :, : self._used], (0, room))
        if self._used + room > self._written.shape[4]:
            self._written = pad(self._written, (0, 0, 0, 2 * room))
