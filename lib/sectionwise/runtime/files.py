"""Atomic writes, content hashes, and where the package keeps and finds its files."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import platformdirs


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def value_hash(value: object) -> str:
    """A hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def user_cache() -> Path:
    """The folder for what can be rebuilt: converted models, and embeddings and replies made outside a workspace."""
    return Path(os.environ.get("SECTIONWISE_CACHE") or platformdirs.user_cache_dir("sectionwise"))


def packaged(name: str) -> Path:
    """What travels with the package: `weights`, `notebooks`, `sample`, `labels`, `results` or `figures`.

    In a checkout all but the first are links to the top-level folders, which a wheel holds as copies.
    """
    return Path(str(files("sectionwise") / name)).resolve()
