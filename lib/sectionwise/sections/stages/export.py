"""Notebook 06: giving every sentence its sections, as in the paper's §6.1.2 and §7.4, and writing the dataset."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from sectionwise.corpus.labelled import SPLITS, TEST_SPLITS
from sectionwise.corpus.records import Review
from sectionwise.errors import UsageError
from sectionwise.sections.aligner import link_sections
from sectionwise.sections.dataset import Placement, dataset_card, section_pairs, write_jsonl, write_parquet
from sectionwise.sections.stages.alignment import LINKS, Links, load_links
from sectionwise.sections.stages.classifiers import reference_link_sections
from sectionwise.sections.stages.run import Run

_PLACEMENTS = "placements.json"


def export_dataset(run: Run, method: str = "joint") -> pd.DataFrame:
    """Write `dataset/`. Gives the number of sentences that each split got from each source."""
    if method not in ("joint", "two-step"):
        raise UsageError(f"Unknown method {method!r} for the export: use joint or two-step.")
    inputs = (
        run.labeller_inputs("aligner", "joint") if method == "joint" else [LINKS, *run.labeller_inputs("classifier")]
    )
    stored = run.produce(
        _PLACEMENTS, lambda path: path.write_text(json.dumps(_place(run, method))), inputs, method=method
    )
    placements: dict[str, list[Placement]] = json.loads(stored.read_bytes())

    def write(split: str, path: Path) -> None:
        rows = (row for review in run.corpus.split(split) for row in section_pairs(review, placements[review.id]))
        (write_jsonl if path.suffix == ".jsonl" else write_parquet)(rows, path)

    sizes = {split: size for split in SPLITS if (size := len(run.corpus.split(split)))}
    for split in SPLITS:
        for name in (f"dataset/{split}.jsonl", f"dataset/{split}.parquet"):
            if split in sizes:
                run.produce(name, partial(write, split), [_PLACEMENTS])
            elif name in run.workspace.outputs():
                (run.workspace.root / name).unlink(missing_ok=True)
    card = dataset_card(sizes, method, run.weights_note())
    run.produce("dataset/README.md", lambda path: path.write_text(card, encoding="utf-8"), [_PLACEMENTS], method=method)

    def sources() -> pd.DataFrame:
        rows = [
            (run.corpus.split_of(r), source, 1, len(into) - 1)
            for r in run.corpus.reviews
            for into, source in placements[r.id]
        ]
        frame = pd.DataFrame(rows, columns=["split", "source", "sentences", "extra_copies"])
        return frame.groupby(["split", "source"], as_index=False).sum()

    return run.result("export_sources", sources, [_PLACEMENTS])


def _place(run: Run, method: str) -> dict[str, list[Placement]]:
    filler = "joint" if method == "joint" else "classifier"
    links = load_links(run) if method == "two-step" else {}
    return {
        item.review.id: [
            known if known[0] else ([label.section], filler)
            for known, label in zip(_known(run, item.review, links.get(item.review.id)), item.labels, strict=True)
        ]
        for item in run.labeller.label(run.corpus.reviews, filler)
    }


def _known(run: Run, review: Review, links: Links | None) -> Iterator[Placement]:
    """What settles each sentence before a model fills the rest."""
    split = run.corpus.split_of(review)
    if split in TEST_SPLITS:
        return (([section] if section else [], "reference") for section in run.corpus.references[review.id].sections)
    if split != "auto":
        return ((sections, "reference link") for sections in reference_link_sections(run, review))
    return (
        ([section] if section else [], "aligner")
        for section in link_sections(review, links or [None] * len(review.pls))
    )
