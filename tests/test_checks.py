import json

import pytest

import sectionwise


@pytest.fixture
def findings(write, records):
    """Check an invented review in which one result of the abstract, and its plain version, are replaced."""

    def check(abstract, pls, kind):
        review = records[4]
        review["abstract"][5]["text"] = abstract
        review["pls"][0]["text"] = review["pls"][0]["text"].split("\n")[0] + f"\n{pls}\nMore trials would be useful."
        return sectionwise.check(write(review), kinds=[kind])

    return check


TRIALS = "We included 23 trials with 2150 participants."
RATIO = "Orbanide reduced the risk of vomiting (RR 0.46, 95% CI 0.38 to 0.56)."
SHARE = "Dry mouth was reported by 27.4% of participants taking orbanide."


@pytest.mark.parametrize(
    ("abstract", "pls"),
    [
        (TRIALS, "We included twenty‐three studies with 2,150 people."),
        (TRIALS, "We included 23 studies with about 2000 people."),
        (TRIALS, "We included 23 studies with more than 2100 people."),
        (TRIALS, "We included 23 studies with 2200 people."),
        ("We included trials of 1100 adults and 1050 children.", "We included studies of 2150 people."),
        ("We included six large and two small trials.", "We included eight trials."),
        (RATIO, "Orbanide reduced the risk of vomiting by 54%."),
        (SHARE, "Dry mouth was reported by 27% of people taking orbanide."),
        (SHARE, "Dry mouth was reported by 3 in 10 people taking orbanide."),
        ("Follow-up lasted 12 months in all trials.", "Follow-up lasted one year in all studies."),
        (TRIALS, "The evidence is current to May 2020."),
        (TRIALS, "We searched for studies on 05/08/2020."),
    ],
)
def test_restated_numbers_are_not_conflicts(findings, abstract, pls):
    assert findings(abstract, pls, "number_conflict").empty


@pytest.mark.parametrize(
    ("abstract", "pls", "ours", "theirs"),
    [
        (TRIALS, "We included 23 studies with 2510 people.", "2510 people", "2150 participants"),
        (TRIALS, "We included twenty-one studies with 2150 people.", "twenty-one studies", "23 trials"),
        (TRIALS, "We included 23 studies with about 5000 people.", "5000 people", "2150 participants"),
        (TRIALS, "We included 23 studies with more than 3000 people.", "3000 people", "2150 participants"),
        (SHARE, "Dry mouth was reported by 37% of people taking orbanide.", "37%", "27.4%"),
        (RATIO, "Orbanide reduced the risk of vomiting by 25%.", "25%", "0.46"),
        (
            "Follow-up lasted 12 months in all trials.",
            "Follow-up lasted 18 months in all studies.",
            "18 months",
            "12 months",
        ),
        (TRIALS, "The evidence is current to June 2020.", "June 2020", "8 May 2020"),
        (TRIALS, "We searched for studies on May 18, 2020.", "May 18, 2020", "8 May 2020"),
    ],
)
def test_changed_numbers_are_conflicts(findings, abstract, pls, ours, theirs):
    (found,) = findings(abstract, pls, "number_conflict").itertuples()
    assert f"“{ours}”" in found.message and f"“{theirs}”" in found.message
    assert found.pls_text == pls and theirs in found.abstract_text


@pytest.mark.parametrize("certainty", ["very low", "low", "moderate", "high"])
@pytest.mark.parametrize(("wording", "fits"), [("reduces", 3), ("probably reduces", 2), ("may reduce", 1)])
def test_wording_is_held_against_certainty(findings, certainty, wording, fits):
    abstract = f"Orbanide reduced dizziness after the crossing (RR 0.5; {certainty}‐certainty evidence)."
    found = findings(abstract, f"Orbanide {wording} dizziness after the crossing.", "overstated")
    assert len(found) == (["very low", "low", "moderate", "high"].index(certainty) < fits)


@pytest.mark.parametrize(
    "pls",
    [
        "It is unclear whether orbanide reduces dizziness after the crossing.",
        "Low-quality evidence shows that orbanide reduces dizziness after the crossing.",
        "Orbanide reduces dizziness after the crossing. However, we have little confidence in this.",
    ],
)
def test_a_qualified_claim_is_not_overstated(findings, pls):
    assert findings(
        "Orbanide may reduce dizziness after the crossing (low-certainty evidence).", pls, "overstated"
    ).empty


def test_a_result_that_the_abstract_lacks(findings):
    new = "Blood pressure was lower and memory scores were better among older sailors after several weeks."
    found = findings(f"{TRIALS} {RATIO}", f"We found 23 studies. Orbanide reduced vomiting. {new}", "unsupported")
    assert found["pls_text"].tolist() == [new]


@pytest.mark.parametrize(
    ("pls", "reason"),
    [
        ("It helped" + " again and" * 23 + " again.", "49 words"),
        ("PONV was rare. PONV was mild.", "PONV is not explained"),
        ("It helped (RR 0.5).", "risk ratio"),
        ("Motion illness (MI) was rare. MI was mild in the UK.", None),
        ("The confidence interval (the range in which the truth probably lies) was wide.", None),
    ],
)
def test_hard_sentences(findings, pls, reason):
    messages = findings(TRIALS, pls, "hard_sentence")["message"]
    assert [reason in message for message in messages] == ([True] if reason else [])


def test_missing_sections(write, records):
    records[0]["pls"] = records[0]["pls"][1:3]
    messages = sectionwise.check(write(records[0]), kinds="missing_section")["message"]
    assert [message.split()[-1] for message in messages] == ["background.", "conclusions."]


@pytest.mark.parametrize(
    ("part", "change", "message"),
    [
        (6, {"heading": "HOW UP‐TO‐DATE IS THE EVIDENCE"}, None),
        (
            0,
            {"heading": "Key message:", "text": "– Calls help. Texts do too.\n– Sight was not tested. It should be."},
            None,
        ),
        (0, {"text": "Calls help."}, "the summary has 1"),
        (0, {"text": "• One.\n• Two.\n• Three.\n• Four."}, "the summary has 4"),
        (3, {"heading": "Methods"}, "“What did we do?” is missing"),
        (6, {"text": "The evidence is up to date to 2022."}, "no month and year"),
        (1, {"text": "Short."}, "asks for 400 to 850"),
        (1, {"text": "Many people never collect their glasses. " * 150}, "asks for 400 to 850"),
    ],
)
def test_the_template(write, records, part, change, message):
    review = records[5]
    review["pls"][1]["text"] = "Many people never collect their glasses. " * 60
    review["pls"][part] |= change
    found = sectionwise.check(write(review), template="cochrane").query("kind == 'template'")["message"]
    assert [message in text for text in found] == ([True] if message else [])


def test_the_command_finds_the_planted_mistakes(cli, sample, tmp_path):
    assert cli("check", sample, "-o", tmp_path / "out.jsonl")[0] == 0
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_bytes().splitlines()]
    serious = ("number_conflict", "overstated")
    found = [
        (line["id"], f["kind"], f["pls"], f["abstract"])
        for line in lines
        for f in line["findings"]
        if f["kind"] in serious
    ]
    assert found == [
        ("invented/01", "number_conflict", 6, 6),
        ("invented/01", "overstated", 8, 8),
        ("invented/11", "number_conflict", 2, 2),
    ]


def test_without_an_abstract_the_writer_is_told(cli, write, records):
    status, out, error = cli("check", write({"pls": records[0]["pls"]}))
    assert status == 0 and "No findings" in out
    assert "has no abstract" in error
