"""Choosing where models run."""

import ctypes
import os
import platform
import re
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from sectionwise.errors import UsageError

_MALLOPT = {-1: 2**30, -2: 2**27, -3: 2**25}  # M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD


def pick_device(device: str = "auto") -> str:
    """Resolve `auto` to CUDA, MPS or the CPU, and refuse a device that this machine lacks."""
    if device == "cpu":
        return device
    if not re.fullmatch(r"auto|mps|cuda(:\d+)?", device):
        raise UsageError(f"Unknown device {device!r}: use auto, cpu, cuda, cuda:N or mps.")
    import torch

    present = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    if present:
        present.insert(0, "cuda")
    if torch.backends.mps.is_available():
        present.append("mps")
    present.append("cpu")
    if device == "auto":
        return present[0]
    if device not in present:
        raise UsageError(f"This machine has no {device} device: use {' or '.join(present)}.")
    return device


def reduced_precision(device: str) -> AbstractContextManager[object]:
    """Within it, PyTorch multiplies in bf16 if the device has instructions for that. On a CPU it is thrice as fast."""
    import torch

    return torch.autocast(device.partition(":")[0], torch.bfloat16) if has_bf16(device) else nullcontext()


def gpu_precision(device: str) -> AbstractContextManager[object]:
    """For inference: bf16 on a CUDA device that has it, and fp16 on an older one. Other devices stay in fp32."""
    import torch

    kind = torch.bfloat16 if has_bf16(device) else torch.float16
    return torch.autocast("cuda", kind) if device.startswith("cuda") else nullcontext()


def with_reduced_weights(model: Any, device: str) -> Any:
    """Round frozen weights once, where `reduced_precision` would round them at each call."""
    import torch

    for layer in model.modules() if has_bf16(device) else ():
        if isinstance(layer, torch.nn.Linear) and not layer.weight.requires_grad:
            layer.bfloat16()
    return model


def has_bf16(device: str) -> bool:
    import torch

    if device.startswith("cuda"):
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and torch.cpu._is_avx512_bf16_supported()


def count_cores() -> int:
    """Ray and accelerate give each process its share of the cores in OMP_NUM_THREADS."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    share = os.environ.get("OMP_NUM_THREADS", "")
    return min(cores, int(share) or cores) if share.isdecimal() else cores


def keep_freed_memory() -> None:
    """Each decoding step frees and takes megabytes, which glibc would hand back to the system and fault in again."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in _MALLOPT.items():
            ctypes.CDLL(None).mallopt(option, size)


def allow_avx512() -> None:
    """CTranslate2's own kernels stop at AVX2 unless it is told otherwise before its first model loads."""
    import torch

    if torch.backends.cpu.get_cpu_capability() == "AVX512":
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def pick_engine(engine: str, device: str) -> str:
    """`auto` is `fast` (int8) on a CPU, and `reference` (the model as transformers runs it) elsewhere."""
    if engine not in ("auto", "fast", "reference"):
        raise UsageError(f"Unknown engine {engine!r}: use auto, fast or reference.")
    return engine if engine != "auto" else "fast" if device == "cpu" else "reference"
