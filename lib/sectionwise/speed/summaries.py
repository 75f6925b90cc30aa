"""The benchmarks of candidate generation and the combination search."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sectionwise.metrics.rouge import rouge
from sectionwise.runtime.batches import GPU_TOKENS
from sectionwise.speed.measuring import measure, row, timed
from sectionwise.summaries.combination import Ranked, all_combinations, join
from sectionwise.summaries.decoders import ReferenceDecoder
from sectionwise.summaries.generator import Generator
from sectionwise.summaries.stages.candidates import candidate_rouge, decoding_used
from sectionwise.summaries.stages.generators import segments_used
from sectionwise.summaries.stages.prepared import Prepared
from sectionwise.summaries.stages.reranking import ranked_articles, rankers_used
from sectionwise.summaries.stages.run import Run
from sectionwise.summaries.stages.search import combination_means, combination_scores
from sectionwise.summaries.stages.writing import on_threads
from sectionwise.summaries.summariser import generator_file


def candidates(run: Run, most: int) -> dict[str, object]:
    """From the first segment of the last journal. The peer gets all of a segment's views in one batch."""
    segment, journal = segments_used(run)[0], run.journals[-1]
    articles = [article for article in run.split(journal, "val") if article.segments[segment].sentences][:most]
    job = run.model(generator_file(journal, segment)), articles, segment, *decoding_used(run), run.device
    ours, peer = (measure(_generate, *job, side) for side in (True, False))
    first, second = (
        float(np.mean([candidate_rouge(*pair)[:, 0].max() for pair in zip(articles, side.result, strict=True)]))
        for side in (ours, peer)
    )
    return row(ours, peer, f"{len(articles)} articles", "best ROUGE-1 of 16", (first, second))


def _generate(
    model: Path, articles: list[Prepared], segment: str, strategy: str, strength: float, device: str, ours: bool
) -> tuple[Any, float]:
    generator = Generator(model, device, strength=strength)
    requests = [generator.request(one.segments[segment].sentences, strategy, one.journal) for one in articles]
    warm_up = replace(requests[0], least=1, most=2)
    if ours:
        generator.write(warm_up)
        return timed(lambda: list(on_threads(generator, requests)))
    peer = ReferenceDecoder(generator.tuned, device, budget=GPU_TOKENS)
    peer(warm_up)
    return timed(lambda: [generator.texts(request, peer(request)) for request in requests])


def search(run: Run, most: int) -> dict[str, object]:
    """Each side has one core, which is all that rouge-score uses."""
    ranked = dict(
        zip((one.key for one in run.both("val")), ranked_articles(run, "val", rankers_used(run)), strict=True)
    )
    articles, names = run.both("val", most), all_combinations(segments_used(run))
    job = articles, [ranked[article.key] for article in articles], names
    ours, peer = measure(_search, *job), measure(_search_with_rouge_score, *job)
    alike = sum(ours.result["combination"] == peer.result["combination"])
    return row(ours, peer, f"{len(articles)} articles", "places ranked as the peer has them", (alike, len(names)))


def _search(articles: Sequence[Prepared], ranked: Sequence[Ranked], names: Sequence[str]) -> tuple[Any, float]:
    return timed(lambda: combination_means(combination_scores(articles, ranked, names)))


def _search_with_rouge_score(
    articles: Sequence[Prepared], ranked: Sequence[Ranked], names: Sequence[str]
) -> tuple[Any, float]:
    def work() -> pd.DataFrame:
        scores = rouge(
            [join(name, order) for order in ranked for name in names],
            [one.reference for one in articles for _ in names],
        )
        journals = [one.journal for one in articles for _ in names]
        return combination_means(scores.assign(combination=list(names) * len(articles), journal=journals))

    return timed(work)
