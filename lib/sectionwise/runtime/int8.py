"""Linear layers in int8, on PyTorch's oneDNN kernels."""

import torch
from torch import Tensor

_ZERO = 128  # oneDNN takes its input unsigned


class Int8Linear:
    """Each row of the weights and of the input has its own scale, so no row's result depends on another."""

    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        whole, scale = _rounded(weight.detach(), _largest_weight())
        packed, zeros = torch.ops.onednn.qlinear_prepack(whole, None), torch.zeros(len(whole), dtype=torch.long)
        no_activation: tuple[str, list[float], str] = "none", [], ""
        self._arguments = 1.0, _ZERO, packed, scale[:, 0], zeros, None, 1.0, 0, torch.float32, *no_activation
        self._bias = bias.detach().clone()

    def __call__(self, rows: Tensor) -> Tensor:
        whole, scale = _rounded(rows, 127)
        unsigned = whole.view(torch.uint8).bitwise_xor_(_ZERO)  # several times as fast as a cast to uint8
        product = torch.ops.onednn.qlinear_pointwise.default(unsigned, *self._arguments)
        return torch.addcmul(self._bias, product, scale, out=product)


def has_int8() -> bool:
    return torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def _largest_weight() -> int:
    """Without VNNI, oneDNN adds each two products in 16 bits, which hold 2 × 255 × 63 but not 2 × 255 × 127."""
    return 127 if torch.cpu._is_vnni_supported() else 63


def _rounded(rows: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    scale = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-12).div_(largest)
    return (rows * scale.reciprocal()).round_().to(torch.int8), scale
