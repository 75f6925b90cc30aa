"""BART's forward pass, with the weights of a transformers model, over tree caches."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

from sectionwise.runtime.device import has_bf16
from sectionwise.runtime.int8 import Int8Linear
from sectionwise.summaries.beams.cache import TreeCache

Layer = Callable[[Tensor], Tensor]


class Bart:
    """It multiplies in int8 and keeps keys and values in 16 bits, unless it is `exact`. `model` is taken apart."""

    def __init__(self, model: Any, *, exact: bool = False) -> None:
        self.config, self._exact = model.config, exact
        self._encoder, self._decoder = model.model.encoder, model.model.decoder
        self._output = model.lm_head.weight, model.final_logits_bias[0]
        self._stored = torch.float32 if exact else _half_precision()
        for layer in (*self._encoder.layers, *self._decoder.layers):
            layer.project = self._take(layer.self_attn, "q_proj", "k_proj", "v_proj")
            layer.merge = self._take(layer.self_attn, "out_proj")
            layer.widen, layer.narrow = self._take(layer, "fc1"), self._take(layer, "fc2")
        for layer in self._decoder.layers:
            layer.remember = self._take(layer.encoder_attn, "k_proj", "v_proj")
            layer.ask, layer.answer = (self._take(layer.encoder_attn, name) for name in ("q_proj", "out_proj"))

    def output_layer(self, allowed: Tensor) -> Layer:
        """It gives the logits of these tokens alone."""
        return self._linear(*(part[allowed] for part in self._output))

    def read(self, source: Sequence[int]) -> Tensor:
        """The keys and values that the decoder's layers see of a source."""
        states = _embedded(self._encoder, torch.tensor([source]), torch.arange(len(source)))
        for layer in self._encoder.layers:
            attended = scaled_dot_product_attention(*_split(layer.project(states), 3, layer.self_attn.num_heads))
            states = _fed_forward(layer, layer.self_attn_layer_norm(states + layer.merge(_joined(attended))))
        return torch.stack([self._for_cache(layer.remember(states), 2) for layer in self._decoder.layers])

    def step(self, tokens: Sequence[Tensor], position: int, caches: Sequence[TreeCache]) -> Tensor:
        """From each search's last tokens [sources, beams] to all their next states. Only attention is one by one."""
        sizes = list(map(len, tokens))

        def attend(how: Callable[[TreeCache, int, Tensor], Tensor], layer: int, projected: Tensor) -> Tensor:
            pairs = zip(caches, projected.split(sizes, dim=-4), strict=True)
            return _joined(torch.cat([how(cache, layer, own) for cache, own in pairs])).float()

        for cache in caches:
            cache.grow()
        states = _embedded(self._decoder, torch.cat(list(tokens)), position)
        for at, layer in enumerate(self._decoder.layers):
            written = attend(TreeCache.attend_to_written, at, self._for_cache(layer.project(states), 3))
            states = layer.self_attn_layer_norm(states + layer.merge(written))
            read = attend(TreeCache.attend_to_read, at, self._for_cache(layer.ask(states), 1)[0])
            states = _fed_forward(layer, layer.encoder_attn_layer_norm(states + layer.answer(read)))
        return states

    def _for_cache(self, projected: Tensor, parts: int) -> Tensor:
        return _split(projected.to(self._stored), parts, self.config.decoder_attention_heads)

    def _take(self, module: Any, *names: str) -> Layer:
        """Remove these linear layers from a module, and give one that does the work of all."""
        parts = [getattr(module, name) for name in names]
        for name in names:
            delattr(module, name)
        return self._linear(torch.cat([part.weight for part in parts]), torch.cat([part.bias for part in parts]))

    def _linear(self, weight: Tensor, bias: Tensor) -> Layer:
        return partial(linear, weight=weight, bias=bias) if self._exact else Int8Linear(weight, bias)


def _half_precision() -> torch.dtype:
    """PyTorch's attention is fastest in bf16, except with AVX-512 that lacks bf16. On AMD, fp16 is slower than fp32."""
    older_intel = torch.backends.cpu.get_cpu_capability() == "AVX512" and not has_bf16("cpu")
    return torch.float16 if older_intel else torch.bfloat16


def _embedded(stack: Any, tokens: Tensor, positions: Tensor | int) -> Tensor:
    placed = stack.embed_positions.weight[positions + stack.embed_positions.offset]
    return stack.layernorm_embedding(stack.embed_tokens(tokens) + placed)


def _fed_forward(layer: Any, states: Tensor) -> Tensor:
    return layer.final_layer_norm(states + layer.narrow(layer.activation_fn(layer.widen(states))))


def _split(projected: Tensor, parts: int, heads: int) -> Tensor:
    """From [sources, tokens, parts × heads × width] to [parts, sources, heads, tokens, width]."""
    return projected.unflatten(2, (parts, heads, -1)).permute(2, 0, 3, 1, 4)


def _joined(heads: Tensor) -> Tensor:
    return heads.transpose(1, 2).flatten(2)
