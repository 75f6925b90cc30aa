"""Notebook 15: the search over combinations on validation, and the ablations of Table 2's lower half."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from sectionwise.metrics.quick_rouge import QuickRouge
from sectionwise.metrics.rouge import KINDS
from sectionwise.summaries.choices import load_choice, save_choice
from sectionwise.summaries.combination import Ranked, Recipe, all_combinations, join
from sectionwise.summaries.stages.candidates import CANDIDATES, decoding_used, load_candidates
from sectionwise.summaries.stages.generators import segments_used
from sectionwise.summaries.stages.means import journal_means, papers_table_2, rouge_rows
from sectionwise.summaries.stages.prepared import Prepared
from sectionwise.summaries.stages.reranking import ranked_articles, rankers_used, ranking_file
from sectionwise.summaries.stages.run import RESULTS, Run
from sectionwise.summaries.stages.writing import write_all
from sectionwise.summaries.summariser import RECIPE, generator_file

COMBINATIONS = f"{RESULTS}/combinations.csv"
PRIORITY = ["rouge2", "rouge1", "rougeLsum"]


def search_combinations(run: Run) -> pd.DataFrame:
    """Every combination's mean over both journals, best first."""
    rankers, names = rankers_used(run), all_combinations(segments_used(run))
    ranked = ranked_articles(run, "val", rankers)

    def make() -> pd.DataFrame:
        return combination_means(combination_scores(run.both("val"), ranked, names))

    return run.result("combinations", make, [ranking_file(ranker, "val") for ranker in rankers])


def combination_scores(articles: Sequence[Prepared], ranked: Sequence[Ranked], names: Sequence[str]) -> pd.DataFrame:
    rows = []
    for article, order in zip(tqdm(articles, "Combinations", delay=3, mininterval=10), ranked, strict=True):
        rouge = cache(QuickRouge(article.reference).__call__)  # re-rankers often agree, so many joins are one text
        rows += [(name, article.journal, len((text := join(name, order)).split()), *rouge(text)) for name in names]
    return pd.DataFrame(rows, columns=["combination", "journal", "words", *KINDS])


def combination_means(scores: pd.DataFrame) -> pd.DataFrame:
    means = scores.groupby(["combination", "journal"], sort=False).mean().groupby("combination", sort=False).mean()
    return means.round(9).sort_values(PRIORITY, ascending=False, kind="stable").round(2).reset_index()


def choose_combination(run: Run) -> str:
    """The best on validation. Shipped models keep the combination that was chosen with them."""
    table = search_combinations(run)

    def build(path: Path) -> None:
        save_choice(Recipe(table["combination"][0], *decoding_used(run), segments_used(run)), path)

    if run.can_train:
        run.produce(f"models/{RECIPE}", build, [COMBINATIONS])
    used = run.result(
        "recipe",
        lambda: pd.DataFrame([asdict(load_choice(Recipe, run.model(RECIPE)))]).drop(columns="segments"),
        models=[RECIPE],
    )
    return used["combination"][0]


def ablations(run: Run) -> pd.DataFrame:
    """On validation. The first two rows join first beams, with no re-ranking. Discussion is decoded greedily."""
    chosen, articles = choose_combination(run), run.both("val")
    models = [generator_file(journal, "Discussion") for journal in run.journals if run.can_train]

    def make() -> pd.DataFrame:
        discussion: dict[str, list[str]] = {}
        for journal, file in zip(run.journals, models, strict=False):
            discussion |= write_all(
                run,
                run.model(file),
                run.split(journal, "val"),
                "Discussion",
                "greedy",
                decoding_used(run)[1],
                once=True,
            )
        systems = {
            "Chosen combination": [join(chosen, order) for order in ranked_articles(run, "val", rankers_used(run))]
        }
        candidates = load_candidates(run)
        if {"Abstract", "Introduction"} <= candidates.keys():
            firsts = (
                [candidates[name].get(one.key, [""])[0] for name in ("Introduction", "Abstract")] for one in articles
            )
            systems = {"Abs + Intro": [" ".join(texts) for texts in firsts], **systems}
        for name, texts in list(systems.items()) if discussion else ():
            added = (discussion.get(article.key, [""])[0] for article in articles)
            systems[f"{name} + Disc"] = [f"{text} {more}" for text, more in zip(texts, added, strict=True)]
        rows = [
            {"system": name, **journal_means(rouge_rows(articles, texts)), **papers_table_2(name)}
            for name, texts in sorted(systems.items())
        ]
        return pd.DataFrame(rows if articles else [])

    return run.result("table2_pipeline", make, [CANDIDATES, COMBINATIONS], [*models, RECIPE])
