import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sectionwise.corpus.abbreviations import explains, find_abbreviations
from sectionwise.corpus.dates import find_dates
from sectionwise.corpus.headings import abstract_section, peel_heading
from sectionwise.corpus.numbers import find_numbers
from sectionwise.corpus.quantities import find_quantities
from sectionwise.corpus.sentences import split_sentences

CASES = [json.loads(line) for line in (Path(__file__).parent / "data/sentence_cases.jsonl").read_bytes().splitlines()]
PIECES = st.sampled_from(
    [*". ? ( ) [ A e.g It we 1 0.5 000 , % / - in of May 2019 one hundred trials".split(), " ", "\n"]
)
TEXTS = st.text() | st.lists(PIECES).map("".join) | st.lists(PIECES).map(" ".join)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"][:30])
def test_hard_sentence_cases(case):
    assert split_sentences(case["text"]) == case["sentences"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["1. To compare two gels.", "2. To count harms."],
        ["The U.S. Army paid.", "It was run in the U.S.", "The results were mixed."],
        ["It was led by Dr. Ada Q. Lumen.", "She found little."],
        ["Pain fell (see above. It was mild) at once.", "Sleep improved."],
        ["A bracket (never closed.", "The next one still stands."],
        ["Does it help?", "“We think so.”", "mRNA levels rose."],
    ],
)
def test_more_boundaries(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@given(TEXTS)
def test_splitting_loses_only_white_space(text):
    sentences = split_sentences(text)
    assert all(sentences)
    assert "".join("".join(sentences).split()) == "".join(text.split())


@given(TEXTS)
def test_quantities_and_dates_lie_within_any_text(text):
    assert all(text[q.start : q.end] == q.text != "" for q in find_quantities(text))
    assert all(1 <= date.month <= 12 and date.end <= len(text) for date in find_dates(text))


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("Key resultsWe found two trials.", ("Key results", "We found two trials.")),
        ("Quality of the evidence:", ("Quality of the evidence:", "")),
        ("What did we do?", ("What did we do?", "")),
        ("We used FaceTime to call.", (None, "We used FaceTime to call.")),
        ("Results were mixed.", (None, "Results were mixed.")),
    ],
)
def test_headings_are_peeled_from_sentences(line, parts):
    assert peel_heading(line) == parts


@pytest.mark.parametrize("heading", ["AUTHORS’ CONCLUSIONS:", "7. Authors' conclusions", "reviewers' conclusions"])
def test_heading_spellings(heading):
    assert abstract_section(heading) == "Authors' conclusions"


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,204 or 1 204 or 1\u2009204 or 1204", [1204] * 4),
        ("One hundred and thirty‐three, twenty one and sixteen", [133, 21, 16]),
        ("2.5 million, two thousand and ten", [2_500_000, 2010]),
        ("RR 0.46 in B19; someone, often", [0.46]),
    ],
)
def test_numbers(text, values):
    assert [number.value for number in find_numbers(text)] == values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Six small randomised trials (n = 84)", [(6, "studies"), (84, "people")]),
        ("Type 2 diabetes, COVID‐19 and a 95% CI in May 2019", []),
        ("2 to 4 weeks", [(14, "time"), (28, "time")]),
        ("3 in 10 people, or 30 per cent", [(30, "percent"), (30, "percent")]),
        ("In 2015 we found 2015 women", [(2015, "people")]),
        ("Two authors independently chose trials", [(2, None)]),
    ],
)
def test_quantities(text, expected):
    assert [(q.value * q.scale, q.unit) for q in find_quantities(text)] == expected


@pytest.mark.parametrize("text", ["3 May 2019", "3rd of May, 2019", "May 3, 2019", "2019‐05‐03", "03 MAY 2019"])
def test_date_spellings(text):
    assert [(date.year, date.month, date.day) for date in find_dates(f"up to {text}.")] == [(2019, 5, 3)]


def test_an_ambiguous_date_has_both_readings():
    assert {(date.month, date.day) for date in find_dates("on 03/05/2019")} == {(5, 3), (3, 5)}


def test_abbreviations():
    assert find_abbreviations("Phase III RCTs of mRNA and QoL in McDonald's ward") == ["RCT", "mRNA", "QoL"]
    assert explains("randomised trials (RCTs) help", "RCT")
    assert explains("an MRI (a kind of body scan)", "MRI")
    assert not explains("we found six RCTs (120 people)", "RCT")
