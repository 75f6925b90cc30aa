"""Getting public base models."""

from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import snapshot_download
from huggingface_hub.errors import LocalEntryNotFoundError

from sectionwise.errors import SectionwiseError
from sectionwise.runtime.files import file_hash, value_hash

_FILES = ["*.json", "*.txt", "model.safetensors"]


@dataclass(frozen=True)
class ModelFiles:
    name: str
    folder: Path
    revision: str


def fetch_model(name: str) -> ModelFiles:
    """Find a model by its hub name or folder. One that is already on disk needs no network."""
    if Path(name).is_dir():
        hashes = [file_hash(path) for path in sorted(Path(name).iterdir()) if path.is_file()]
        return ModelFiles(name, Path(name), value_hash(hashes)[:40])
    try:
        folder = _cached(name) or Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the hub client raises many unrelated kinds
        raise SectionwiseError(
            f"Could not download the model {name} ({type(error).__name__}): check its name and your "
            "connection to huggingface.co, or copy it into the Hugging Face cache."
        ) from error
    return ModelFiles(name, folder, folder.name)


def _cached(name: str) -> Path | None:
    try:
        folder = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=True))
    except LocalEntryNotFoundError:
        return None
    return folder if (folder / "model.safetensors").exists() else None


def quiet_transformers() -> None:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
