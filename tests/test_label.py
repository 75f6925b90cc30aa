import csv
import json
import subprocess
import sys

import pandas as pd
import pytest

import sectionwise
from sectionwise.corpus.labelled import read_corpus


@pytest.mark.parametrize(("method", "least"), [("joint", 0.85), ("two-step", 0.75), ("classifier", 0.7)])
def test_the_shipped_weights_label_the_sample(sample, method, least):
    corpus = read_corpus(sample.parent)
    reviews = corpus.split("train", "validation", "test")
    reference = [section for review in reviews for section in corpus.references[review.id].sections]
    assert (sectionwise.label(reviews, method=method)["section"] == reference).mean() >= least


def test_the_jsonl_record(cli, sample, tmp_path):
    assert cli("label", sample, "-o", tmp_path / "out.jsonl")[:2] == (0, "")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    first = lines[0]
    assert (len(lines), list(first), first["format"]) == (12, ["format", "id", "title", "abstract", "pls"], 1)
    found = first["pls"][6]
    assert list(found) == ["text", "heading", "section", "confidence", "second_section", "links"]
    assert (found["heading"], found["section"], found["second_section"]) == ("What did we find?", "Main results", None)
    assert first["abstract"][found["links"][0]["to"]]["text"] == "We included six RCTs with 842 participants."
    assert sectionwise.read_reviews(tmp_path / "out.jsonl")[0].texts == sectionwise.read_reviews(sample)[0].texts


def test_two_step_gives_a_linked_sentence_the_section_of_its_link(sample):
    review = sectionwise.read_reviews(sample)[0]
    linked = [row for row in sectionwise.label(review, method="two-step").itertuples() if row.links]
    assert len(linked) > 5
    assert all(row.section == review.abstract[row.links[0]].section for row in linked)


@pytest.mark.parametrize("method", ["joint", "two-step", "classifier"])
def test_a_summary_without_an_abstract(write, records, method):
    result = sectionwise.label(write({"pls": records[1]["pls"]}, {"pls": "One sentence."}), method=method)
    assert result["section"][[0, 3]].tolist() == ["Background", "Main results"]
    assert not any(result["links"])


def test_a_review_gets_the_same_labels_in_any_company(sample):
    reviews = sectionwise.read_reviews(sample)
    together, alone = sectionwise.label(reviews).query("id == 'invented/06'"), sectionwise.label(reviews[5])
    assert together["section"].tolist() == alone["section"].tolist()
    assert together["confidence"].tolist() == pytest.approx(alone["confidence"].tolist(), abs=0.002)
    assert type(together) is pd.DataFrame


def test_skipped_records_are_listed_and_the_rest_go_on(cli, write, records):
    status, out, error = cli("label", write(records[0] | {"pls": []}, "oops", records[1]))
    assert status == 0
    assert "invented/01: it has no plain-language summary" in error and "line 2: not valid JSON" in error
    assert out.endswith("7 sentences in 1 review; 2 skipped.\n")


def test_formulas_stay_text_in_a_csv(write, tmp_path):
    texts = ["=SUM(A1:A9)", "+1 more", "- a bullet", "@risk", "plain"]
    path = write({"doi": "=1+1", "pls": [{"heading": "=2+2", "text": "\n".join(texts)}]})
    sectionwise.label(path).save(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["text"] for row in rows] == [*(f"'{text}" for text in texts[:4]), "plain"]
    assert (rows[0]["id"], rows[0]["heading"]) == ("'=1+1", "'=2+2")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["missing.jsonl"], 1, "does not exist"),
        (["reviews.jsonl", "-o", "out.xlsx"], 2, ".jsonl, .csv or .html"),
        (["reviews.jsonl", "-o", "reviews.jsonl"], 2, "also an input"),
        (["reviews.jsonl", "--device", "cuda:99"], 2, "no cuda:99 device"),
        (["reviews.jsonl", "--weights", "."], 1, "models folder"),
        (["reviews.jsonl", "--method", "llm"], 2, "--llm-url"),
    ],
)
def test_one_line_errors(cli, write, records, monkeypatch, arguments, status, message):
    monkeypatch.chdir(write(records[0]).parent)
    found, out, error = cli("label", *arguments)
    assert (found, out, error.count("\n")) == (status, "", 1)
    assert message in error


def test_importing_loads_no_heavy_library():
    code = "import sys, sectionwise.cli; print({'torch', 'pandas', 'numpy'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
