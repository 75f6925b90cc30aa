"""Linear layers in int8, on PyTorch's oneDNN kernels."""

import torch
from torch import Tensor

_ZERO = 128  # oneDNN takes its input unsigned


class Int8Linear:
    """Each row of the weights and of the input has its own scale, so no row's result depends on another."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        whole, scale = _rounded(weight.detach())
        packed, zeros = torch.ops.onednn.qlinear_prepack(whole, None), torch.zeros(len(whole), dtype=torch.long)
        self._arguments = 1.0, _ZERO, packed, scale[:, 0], zeros, None, 1.0, 0, torch.float32, "none", [], ""
        self._bias = bias.detach().clone()

    def __call__(self, rows: Tensor) -> Tensor:
        whole, scale = _rounded(rows)
        unsigned = whole.view(torch.uint8).bitwise_xor_(_ZERO)  # several times as fast as a cast to uint8
        product = torch.ops.onednn.qlinear_pointwise.default(unsigned, *self._arguments)
        return torch.addcmul(self._bias, product, scale, out=product)


def has_int8() -> bool:
    """Without AVX-512 VNNI, oneDNN's sums of int8 products may overflow."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_vnni_supported()


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    scale = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-12).div_(127)
    return (rows * scale.reciprocal()).round_().to(torch.int8), scale
