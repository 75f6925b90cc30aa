"""`--method llm` against a server of our own on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import sectionwise
from sectionwise import SectionwiseError
from sectionwise.sections.stages import alignment, predictions, prepare, tables
from sectionwise.sections.stages.run import Run

KEY = "not-a-real-key"


def all_results(keys):
    return 200, json.dumps(dict.fromkeys(keys, "Main results"))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.headers["Authorization"], request))
        status, content = self.server.answer(request["response_format"]["json_schema"]["schema"]["required"])
        if status is None:
            return
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": content}}
        body = json.dumps({"choices": [choice]} if status == 200 else {"error": {"message": content}}).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(body),
            "retry-after-ms": 1,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, request):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.answer = [], all_results
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        monkeypatch.setenv("SECTIONWISE_LLM_URL", running.url)
        monkeypatch.setenv("SECTIONWISE_LLM_MODEL", request.node.name)
        monkeypatch.setenv("SECTIONWISE_LLM_KEY", KEY)
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def two(sample):
    """Reviews of 12 and 7 sentences."""
    return sectionwise.read_reviews(sample)[:2]


def test_requests_run_together_and_are_cached(server, two):
    both_waiting = threading.Barrier(2, timeout=30)
    server.answer = lambda keys: (both_waiting.wait(), all_results(keys))[1]
    for _ in range(2):
        assert sectionwise.label(two, method="llm")["section"].tolist() == ["Main results"] * 19
    assert [key for key, _ in server.requests] == [f"Bearer {KEY}"] * 2
    sent = {json.loads(request["messages"][1]["content"])["summary"]["1"] for _, request in server.requests}
    assert sent == {review.pls[0].text for review in two}


@pytest.mark.parametrize(
    ("reply", "reason", "tries"),
    [
        ((200, "Sure! Here you go"), "malformed reply (not JSON)", 1),
        ((200, None), "malformed reply (not JSON)", 1),
        ((200, '["Background"]'), "malformed reply (not an object", 1),
        ((200, '{"1": "Methods"}'), "malformed reply (a label", 1),
        ((200, '{"1": "Background"}'), "incomplete reply (1 of 7", 1),
        ((500, "broken"), "no reply (HTTP 500", 3),
    ],
)
def test_a_bad_reply_is_counted_never_guessed_and_not_cached(server, two, reply, reason, tries):
    server.answer = lambda keys: reply if len(keys) == 7 else all_results(keys)
    result = sectionwise.label(two, method="llm")
    assert set(result["id"]) == {"invented/01"}
    assert [(skip.record, skip.reason[: len(reason)]) for skip in result.skipped] == [("invented/02", reason)]
    assert len(server.requests) == 1 + tries
    server.answer = all_results
    assert len(sectionwise.label(two, method="llm")) == 19


def test_a_silent_server_times_out(server, two):
    done = threading.Event()
    server.answer = lambda keys: (done.wait(30), (None, None))[1]
    with pytest.raises(SectionwiseError, match="timed out 3 times"):
        sectionwise.label(two[0], method="llm", llm_timeout=0.2)
    done.set()


@pytest.mark.parametrize(
    ("status", "message"), [(401, "refused the key"), (404, "does not serve"), (None, "Cannot reach")]
)
def test_a_fault_of_the_whole_server_is_one_line_without_the_key(server, cli, write, records, status, message):
    server.answer = lambda keys: (status, f"bad key {KEY}")
    found, _, error = cli("label", write(records[0]), "--method", "llm")
    assert (found, error.count("\n")) == (1, 1)
    assert message in error and KEY not in error


def test_credentials_in_the_address_are_refused_before_a_notebook_records_them(server, cli, tmp_path):
    url = server.url.replace("//", f"//me:{KEY}@")
    status, _, error = cli("run", "04", "--workspace", tmp_path / "w", "-p", "llm_url", url)
    assert status == 2 and KEY not in error
    assert not (tmp_path / "w").exists()


def test_tables_cover_every_model_that_was_run_and_no_file_holds_the_key(server, write, records, sample, tmp_path):
    write(*records[:2], name="data/reviews.jsonl")
    write(*(sample.parent / "labels.jsonl").read_text(encoding="utf-8").splitlines()[:2], name="data/labels.jsonl")
    run = Run(tmp_path / "workspace")
    prepare.prepare_corpus(run, tmp_path / "data"), alignment.link_corpus(run), predictions.predict(run)
    predictions.ask_language_model(run, server.url, "good", split="test")
    server.answer = lambda keys: (200, "{}") if len(keys) == 7 else all_results(keys)
    predictions.ask_language_model(run, server.url, "org/patchy", split="test")
    table = tables.language_model_table(run).set_index("model")
    assert table.loc[["good", "org/patchy"], ["correct", "total", "incomplete"]].to_numpy().tolist() == [
        [7, 19, 0],
        [4, 19, 1],
    ]
    assert not any(KEY.encode() in path.read_bytes() for path in run.workspace.root.rglob("*") if path.is_file())
