"""Models in CTranslate2's format, converted on first use and kept in the user's cache."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from sectionwise.runtime.adapters import load_tuned
from sectionwise.runtime.device import allow_avx512
from sectionwise.runtime.files import file_hash, user_cache
from sectionwise.runtime.hub import ModelFiles, quiet_transformers


def converted(
    model: ModelFiles,
    adapter: Path | None = None,
    *,
    strength: float = 1,
    precision: str = "int8",
    cache: Path | None = None,
    finish: Callable[[Path], object] | None = None,
) -> Path:
    """CTranslate2 loads no adapter, so one is merged in first. `finish` may add files to the new folder."""
    allow_avx512()
    name = "-".join([model.revision, *([file_hash(adapter)[:16], f"{strength:g}"] if adapter else []), precision])
    parent = cache or user_cache() / "ctranslate2"
    folder, partial = parent / name, parent / f"{name}.partial"
    parent.mkdir(parents=True, exist_ok=True)
    with FileLock(parent / "converting.lock"):
        if not folder.exists():
            from ctranslate2.converters import TransformersConverter

            class Converter(TransformersConverter):  # type: ignore[misc]
                def load_model(self, *_: Any, **__: Any) -> Any:
                    tuned = load_tuned(model, adapter, strength)
                    if tuned.config.model_type == "bart":  # the converter needs this, and transformers 5 omits it
                        tuned.config.normalize_before = False
                    return tuned

            quiet_transformers()
            Converter(str(model.folder)).convert(str(partial), quantization=precision, force=True)
            if finish:
                finish(partial)
            partial.rename(folder)
    return folder
