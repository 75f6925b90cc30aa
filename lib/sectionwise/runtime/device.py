"""Choosing where models run."""

import re

from sectionwise.errors import UsageError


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
