"""Models on disk: fp16 safetensors, with the format version and the constructor's arguments as metadata."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import nn

from sectionwise.errors import SectionwiseError

FORMAT = 1
M = TypeVar("M", bound=nn.Module)


def save_model(model: nn.Module, path: Path) -> None:
    """Save a module whose `settings` attribute holds the arguments that rebuild it."""
    tensors = {name: value.detach().cpu().half().contiguous() for name, value in model.state_dict().items()}
    metadata = json.dumps({"format": FORMAT, "settings": model.settings}, sort_keys=True)
    path.write_bytes(save(tensors, {"sectionwise": metadata}))


def load_model(kind: Callable[..., M], path: Path, device: str = "cpu") -> M:
    try:
        with safe_open(path, "pt") as file:
            metadata = json.loads(file.metadata()["sectionwise"])
    except (OSError, SafetensorError, KeyError, TypeError) as error:
        raise SectionwiseError(
            f"{path} is missing or not a sectionwise model: name a workspace's models folder."
        ) from error
    if metadata["format"] > FORMAT:
        raise SectionwiseError(f"{path} is in weights format {metadata['format']}: upgrade sectionwise to load it.")
    model = kind(**metadata["settings"])
    model.load_state_dict(load_file(path))
    return model.to(device).eval()
