"""Running a generator over many texts. Each result is kept as it comes, so a killed run loses little."""

import json
import tempfile
from collections import abc
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from dataclasses import asdict
from functools import partial
from pathlib import Path

from tqdm import tqdm

from sectionwise.runtime.cluster import Lazy, in_batches
from sectionwise.runtime.device import count_cores
from sectionwise.runtime.files import file_hash, value_hash, write_text
from sectionwise.summaries.decoders import Request
from sectionwise.summaries.generator import Generator
from sectionwise.summaries.stages.prepared import Prepared
from sectionwise.summaries.stages.run import Run


def write_all(
    run: Run,
    model: Path,
    articles: Sequence[Prepared],
    segment: str,
    strategy: str,
    strength: float,
    *,
    once: bool = False,
) -> dict[str, list[str]]:
    """Texts by article key. One without the segment has none."""
    present = [article for article in articles if article.segments[segment].sentences]
    with loaded(run, model, strength, once=once) as generator:
        requests = [generator.request(one.segments[segment].sentences, strategy, one.journal) for one in present]
        return dict(zip((one.key for one in present), write_each(run, generator, requests), strict=True))


@contextmanager
def loaded(run: Run, model: Path, strength: float, *, once: bool = False) -> Iterator[Generator]:
    """With `once`, the converted model is not kept."""
    with tempfile.TemporaryDirectory(dir=run.workspace.root) if once else nullcontext() as scratch:
        yield Generator(
            model, run.device, strength=strength, engine=run.engine, cache=Path(scratch) if scratch else None
        )


def write_each(run: Run, generator: Generator, requests: Sequence[Request]) -> list[list[str]]:
    model = generator.tuned.adapter
    folder = run.workspace.root / "generated" / f"{file_hash(model)[:16]}-{generator.tuned.strength:g}-{run.engine}"
    paths = [folder / f"{value_hash(asdict(request))[:24]}.json" for request in requests]
    todo = {path: request for path, request in zip(paths, requests, strict=True) if not path.exists()}

    left = list(todo.values())
    written = _on_ray(run, generator, left) if run.ray and left else on_threads(generator, left)
    with closing(written):
        for texts, path in zip(tqdm(written, model.stem, len(todo), delay=3, mininterval=10), todo, strict=True):
            write_text(path, json.dumps(texts))
    return [json.loads(path.read_bytes()) for path in paths]


def on_threads(generator: Generator, requests: Sequence[Request]) -> abc.Generator[list[str], None, None]:
    workers = count_cores() if (generator.device, generator.engine) == ("cpu", "fast") else 1
    pool, size = ThreadPoolExecutor(workers), generator.group_size(requests, workers)
    try:
        for group in pool.map(
            generator.write_group, (requests[at : at + size] for at in range(0, len(requests), size))
        ):
            yield from group
    finally:
        pool.shutdown(cancel_futures=True)


def _on_ray(run: Run, generator: Generator, requests: Sequence[Request]) -> abc.Generator[list[str], None, None]:
    load = partial(Generator, generator.tuned.adapter, run.device, strength=generator.tuned.strength, engine=run.engine)
    theirs, size = Lazy(load), generator.group_size(requests)
    yield from in_batches(lambda batch: theirs.value.write_group(batch), requests, size, ray=run.ray, device=run.device)
