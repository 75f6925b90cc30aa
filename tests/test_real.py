"""The real corpus and the large models: `make test-real`."""

import json
import lzma
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace

import pandas as pd
import pytest

import sectionwise
from sectionwise.corpus.labelled import read_corpus
from sectionwise.corpus.quantities import find_quantities
from sectionwise.metrics.links import link_scores

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def corpus(cochrane):
    return read_corpus(cochrane)


def test_the_corpus(corpus):
    assert (len(corpus.reviews), len(corpus.references), len(corpus.skipped)) == (8305, 1021, 78)


@pytest.mark.parametrize(("method", "least"), [("joint", 0.91), ("two-step", 0.833), ("classifier", 0.83)])
def test_the_shipped_weights_on_test(corpus, method, least):
    reviews = corpus.split("test")
    result = sectionwise.label(reviews, method=method)
    result["reference"] = [section for review in reviews for section in corpus.references[review.id].sections]
    scored = result.dropna(subset="reference").sort_values("confidence", ascending=False)
    right = scored["section"] == scored["reference"]
    assert right.mean() >= least
    assert method != "joint" or right.head(round(0.7 * len(right))).mean() >= 0.97


def test_the_shipped_aligner_on_the_human_links(corpus):
    reviews = [review for review in corpus.reviews if review.id in corpus.human_links]
    ours = [[links[0] if links else None for links in sectionwise.label(review)["links"]] for review in reviews]
    theirs = [[{b for a, b in corpus.human_links[r.id] if a == row} for row in range(len(r.pls))] for r in reviews]
    assert link_scores(ours, theirs)["f1"] >= 0.68


def test_known_number_conflicts_are_caught(corpus, cochrane):
    known = [json.loads(line) for line in (cochrane / "number_conflicts.jsonl").read_bytes().splitlines()]
    found = sectionwise.check([r for r in corpus.reviews if r.id in {k["doi"] for k in known}], kinds="number_conflict")
    caught = {(k["doi"], k["pls_sentence"]) for k in known} & set(zip(found["id"], found["pls_text"], strict=True))
    print(f"caught {len(caught)} of {len(known)}")
    assert len(caught) >= 0.6 * len(known)


def test_few_reviews_are_flagged_and_a_changed_number_is(corpus):
    """In each test review that has no conflict, change one number that a reference link's sentence also gives."""
    reviews, chooser, changed = corpus.split("test"), random.Random(0), {}
    flagged = set(sectionwise.check(reviews, kinds="number_conflict")["id"])
    for review in (review for review in reviews if review.id not in flagged):
        shared = [
            (row, ours)
            for row, links in enumerate(corpus.references[review.id].links)
            for ours in find_quantities(review.pls[row].text)
            if ours.unit and ours.precision == 1 and not ours.hedge and ours.text.split()[0].strip("%").isdigit()
            if any(q.value == ours.value for to in links for q in find_quantities(review.abstract[to].text))
        ]
        if shared:
            row, ours = chooser.choice(shared)
            wrong = f"{ours.value + max(2, round(ours.value * chooser.uniform(0.02, 0.3))):.0f}"
            text = review.pls[row].text
            text = text[: ours.start] + text[ours.start :].replace(f"{ours.value:.0f}", wrong, 1)
            pls = (*review.pls[:row], replace(review.pls[row], text=text), *review.pls[row + 1 :])
            changed[review.id, row] = replace(review, pls=pls)
    found = sectionwise.check(list(changed.values()), kinds="number_conflict")
    caught = changed.keys() & set(zip(found["id"], found["pls"], strict=True))
    print(f"flagged {len(flagged)} of {len(reviews)}; caught {len(caught)} of {len(changed)} changed numbers")
    assert len(flagged) <= 0.12 * len(reviews)
    assert len(caught) >= 0.6 * len(changed) > 20


def run(workspace, *arguments, kill_when=None):
    command = [sys.executable, "-m", "sectionwise", "run", *map(str, arguments), "--workspace", workspace]
    with subprocess.Popen(command, start_new_session=True) as process:
        while kill_when and process.poll() is None and not kill_when():
            time.sleep(0.05)
        if kill_when:
            kernels = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, check=True).stdout.split()
            for victim in (process.pid, *map(int, kernels)):
                os.kill(victim, signal.SIGKILL)
        assert process.wait() == (-signal.SIGKILL if kill_when else 0)


@pytest.fixture(scope="module")
def part(cochrane, tmp_path_factory):
    """A corpus of 30 labelled reviews."""
    folder = tmp_path_factory.mktemp("part")
    labels = [json.loads(line) for line in lzma.decompress((cochrane / "labels.jsonl.xz").read_bytes()).splitlines()]
    sizes = {"train": 20, "validation": 5, "test": 5}
    kept = [row for split, size in sizes.items() for row in [r for r in labels if r["split"] == split][:size]]
    reviews = lzma.decompress((cochrane / "reviews.jsonl.xz").read_bytes()).splitlines(keepends=True)
    names = {row["doi"] for row in kept}
    (folder / "reviews.jsonl").write_bytes(b"".join(line for line in reviews if json.loads(line)["doi"] in names))
    (folder / "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in kept))
    return folder


def test_a_run_killed_while_embedding_and_while_training_gives_the_same_result(part, tmp_path):
    whole, broken = tmp_path / "whole", tmp_path / "broken"

    def embedding():
        for path in broken.glob("embeddings/*.sqlite"):
            with suppress(sqlite3.OperationalError), closing(sqlite3.connect(path)) as cache:
                return cache.execute("SELECT count(*) FROM vectors").fetchone()[0] > 0

    run(whole, "sections", "--data", part)
    run(broken, "sections", "--data", part, kill_when=embedding)
    assert not (broken / "models").exists()
    for checkpoints in (1, 12):
        run(
            broken,
            "sections",
            "--data",
            part,
            kill_when=lambda n=checkpoints: len(list(broken.glob("checkpoints/[!.]*"))) >= n,
        )
    run(broken, "sections", "--data", part)
    ours, theirs = (json.loads((folder / "manifest.json").read_bytes())["outputs"] for folder in (whole, broken))
    assert {name for name in ours if ours[name]["sha256"] != theirs[name]["sha256"]} <= {"results/table6_cost.csv"}


def test_the_paper_preset_at_full_size(part, tmp_path):
    run(tmp_path, "01", "--data", part, "-p", "limit", 1)
    run(tmp_path, "02", "--preset", "paper", "-p", "pair_epochs", 1, "-p", "pair_negatives", 2)
    run(tmp_path, "03", "--preset", "paper")
    assert (tmp_path / "models/pair-scorer.safetensors").stat().st_size > 2 * 109e6
    assert "CRF, manual reviews" in set(pd.read_csv(tmp_path / "results/links.csv")["aligner"])
    assert len(pd.read_csv(tmp_path / "results/learning_rates.csv")) == 5 * 9
