"""What fine-tuning changed in a public model: a LoRA adapter, or every weight, in one fp16 safetensors file."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from safetensors import SafetensorError, safe_open

from sectionwise.errors import SectionwiseError
from sectionwise.runtime.hub import ModelFiles, quiet_transformers

FORMAT = 1
_LOADING = Lock()  # transformers loads no two models at once


@dataclass(frozen=True)
class Lora:
    rank: int
    modules: str  # a pattern for the names of the layers to adapt


@dataclass(frozen=True)
class Card:
    """`recipe` is a hash of the training data and settings. `use` holds what inference must know."""

    base: str
    lora: Lora | None
    recipe: str
    use: Mapping[str, Any]


def read_card(path: Path) -> Card:
    try:
        with safe_open(path, "np") as file:
            stored = json.loads(file.metadata()["sectionwise"])
        if stored["format"] > FORMAT:
            raise SectionwiseError(f"{path} is in adapter format {stored['format']}: upgrade sectionwise to load it.")
        return Card(stored["base"], stored["lora"] and Lora(**stored["lora"]), stored["recipe"], stored["use"])
    except (OSError, SafetensorError, KeyError, TypeError) as error:
        raise SectionwiseError(
            f"{path} is missing or not a sectionwise model: name a workspace's models folder."
        ) from error


def adapt(model: Any, lora: Lora | None, start: Path | None = None) -> Any:
    """Make a model ready for fine-tuning, going on from the file `start` if one is given."""
    from safetensors.torch import load_file

    if lora:
        from peft import LoraConfig, get_peft_model, set_peft_model_state_dict

        model = get_peft_model(model, LoraConfig(r=lora.rank, lora_alpha=2 * lora.rank, target_modules=lora.modules))
        if start:
            set_peft_model_state_dict(model, load_file(start))
    elif start:
        model.load_state_dict(load_file(start), strict=False)  # tied weights are stored once
    return model


def load_tuned(base: ModelFiles, path: Path | None, strength: float = 1) -> Any:
    """A base model in fp32, with the file's changes folded in. `strength` scales those of a LoRA adapter."""
    with _LOADING:
        import torch
        from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM

        quiet_transformers()
        kind = AutoModelForSeq2SeqLM if AutoConfig.from_pretrained(base.folder).is_encoder_decoder else AutoModel
        model, lora = kind.from_pretrained(base.folder, dtype=torch.float32), path and read_card(path).lora
        model = adapt(model, lora or None, path)
    if lora:
        for layer in model.modules():
            if hasattr(layer, "scale_layer"):
                layer.scale_layer(strength)
        model = model.merge_and_unload()
    return model.eval()


def save_adapter(model: Any, card: Card, path: Path) -> None:
    from peft import get_peft_model_state_dict
    from safetensors.torch import save

    weights = get_peft_model_state_dict(model, save_embedding_layers=False) if card.lora else model.named_parameters()
    tensors = {name: value.detach().cpu().half().contiguous() for name, value in dict(weights).items()}
    path.write_bytes(save(tensors, {"sectionwise": json.dumps({"format": FORMAT, **asdict(card)}, sort_keys=True)}))
