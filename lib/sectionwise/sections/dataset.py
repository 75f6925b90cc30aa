"""The exported dataset: one row for each section of each review, pairing the abstract's text with the summary's."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from sectionwise.corpus.jsonl import to_line
from sectionwise.corpus.records import SECTIONS, Review, Section

FORMAT = 1
_SENTENCE = pa.struct([("index", pa.int64()), ("text", pa.string()), ("heading", pa.string()), ("source", pa.string())])
_TEXT_COLUMNS = ("id", "title", "section", "abstract", "pls")
SCHEMA = pa.schema(
    [("format", pa.int64()), *((name, pa.string()) for name in _TEXT_COLUMNS), ("pls_sentences", pa.list_(_SENTENCE))]
)
# The sections that a sentence goes into, and how it got them.
Placement = tuple[Sequence[Section], str]


def section_pairs(review: Review, placements: Sequence[Placement]) -> Iterator[dict[str, Any]]:
    """Seven rows. Absent text is "", never null, so that a loader infers one type for each column."""
    for section in SECTIONS:
        sentences = [
            {"index": index, "text": sentence.text, "heading": sentence.heading or "", "source": source}
            for index, (sentence, (sections, source)) in enumerate(zip(review.pls, placements, strict=True))
            if section in sections
        ]
        yield {
            "format": FORMAT,
            "id": review.id,
            "title": review.title or "",
            "section": section.value,
            "abstract": " ".join(sentence.text for sentence in review.abstract if sentence.section == section),
            "pls": " ".join(str(sentence["text"]) for sentence in sentences),
            "pls_sentences": sentences,
        }


def write_jsonl(rows: Iterable[Mapping[str, Any]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(map(to_line, rows))


def write_parquet(rows: Iterator[Mapping[str, Any]], path: Path) -> None:
    with pq.ParquetWriter(path, SCHEMA) as writer:
        while batch := list(islice(rows, 5000)):
            writer.write_table(pa.Table.from_pylist(batch, SCHEMA))


def dataset_card(sizes: Mapping[str, int], method: str, weights_note: str) -> str:
    files = "\n".join(f"  - split: {split}\n    path: {split}.parquet" for split in sizes)
    counts = "\n".join(f"| `{split}` | {reviews:,} |" for split, reviews in sizes.items())
    return f"""\
---
pretty_name: Paired abstract and plain-language sections
language:
- en
task_categories:
- summarization
configs:
- config_name: default
  data_files:
{files}
---
# Paired abstract and plain-language sections

Made by sectionwise (dataset format {FORMAT}, method `{method}`) after Bakker and Kamps, *Section-level
Simplification of Biomedical Abstracts*. {weights_note}

Open it with `datasets.load_dataset("path/to/this/folder")`. Each split is here as Parquet and as JSON Lines.
Train on `auto` and `train`, and tune on `validation`.

| Split | Reviews |
|---|---|
{counts}

## Rows
Each review has seven rows, one for each `section`. `abstract` and `pls` are that section's text, and `pls` is
empty where the summary has nothing for it. `pls_sentences` gives each sentence's `index` in the summary, its
`text`, the summary's own `heading` above it, and its `source`. Every sentence is in at least one row.

| `source` | The sentence got its section from |
|---|---|
| `reference` | the reference labels (test splits) |
| `reference link` | its reference links (`train`, `validation`); linked to two sections, it is copied into both |
| `joint` | the joint labeller |
| `aligner` | the abstract sentence that the aligner linked it to |
| `classifier` | the BiLSTM classifier |

## Limits and terms
The reference labels are those of the corpus that was read; the ones that sectionwise is measured on are
model-labelled and are not the paper's. A summary is written from the full review, so a section may say things
that its abstract does not. The text keeps its owner's copyright: Cochrane's reviews are Cochrane's, so ask
before you share them.
"""
