import json

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

import sectionwise
from sectionwise import SectionwiseError
from sectionwise.corpus.records import SECTIONS
from sectionwise.runtime import embeddings, hub
from sectionwise.runtime.embeddings import Embedder
from sectionwise.runtime.training import Schedule, fit
from sectionwise.runtime.weights import load_model
from sectionwise.runtime.workspace import Workspace
from sectionwise.sections.classifier import Classifier, classifier_example


def test_outputs_follow_their_inputs_and_settings(tmp_path):
    workspace, built = Workspace(tmp_path), []

    def produce(name, text, inputs=()):
        workspace.produce(name, lambda p: (built.append(name), p.write_text(text)), inputs=inputs, settings={"t": text})

    for _ in range(2):
        produce("a", "1"), produce("b", "2", ["a"]), produce("c", "3", ["b"])
    assert built == ["a", "b", "c"]
    produce("a", "changed")
    with pytest.raises(SectionwiseError, match="c is missing or out of date"):
        workspace.need("c")
    produce("b", "2", ["a"]), produce("c", "3", ["b"])
    assert built[3:] == ["a", "b"]  # b came out the same, so c stands
    (tmp_path / "c").write_text("edited")
    assert not workspace.has("c")


def test_a_failed_build_leaves_the_earlier_output(tmp_path):
    def fail(path):
        path.write_text("half")
        raise KeyboardInterrupt

    workspace = Workspace(tmp_path)
    workspace.produce("a", lambda path: path.write_text("whole"))
    with pytest.raises(KeyboardInterrupt):
        workspace.produce("a", fail, settings={"new": 1})
    assert workspace.need("a").read_text() == "whole"
    assert not list(tmp_path.glob(".partial*"))


def test_newer_formats_are_refused(tmp_path):
    (tmp_path / "manifest.json").write_text('{"format": 99, "outputs": {}}')
    with pytest.raises(SectionwiseError, match="upgrade"):
        Workspace(tmp_path)
    save_file({}, tmp_path / "model", {"sectionwise": json.dumps({"format": 99})})
    with pytest.raises(SectionwiseError, match="upgrade"):
        load_model(Classifier, tmp_path / "model")


@pytest.fixture(scope="module")
def texts(sample):
    return [text for review in sectionwise.read_reviews(sample)[:3] for text in review.texts]


def test_the_fast_engine_agrees_with_sentence_transformers(tmp_path, texts):
    texts = [*texts, "A very long sentence, " * 100]
    fast, reference = (
        Embedder(tmp_path, device="cpu", engine=name)(texts).astype(float) for name in ("fast", "reference")
    )
    assert 0.98 < (fast * reference).sum(axis=1).min() < 0.9999


def test_interrupted_embedding_resumes_to_the_same_vectors(tmp_path, texts, monkeypatch):
    whole = Embedder(tmp_path / "whole", device="cpu")(texts)
    monkeypatch.setattr(embeddings, "_CHUNK", 7)
    embedder = Embedder(tmp_path / "broken", device="cpu")
    engine, calls = embedder._encode, iter(range(2))
    embedder._encode = lambda chunk: (next(calls), engine(chunk))[1]
    with pytest.raises(StopIteration):
        embedder(texts)
    resumed = Embedder(tmp_path / "broken", device="cpu")
    assert resumed.warm(texts) == len(texts) - 14
    np.testing.assert_array_equal(resumed(texts), whole)


def test_a_model_that_cannot_be_downloaded_gets_one_line(monkeypatch):
    def refuse(*args, **options):
        raise OSError("a long\nstory")

    monkeypatch.setattr(hub, "snapshot_download", refuse)
    with pytest.raises(SectionwiseError, match=r"^Could not download the model some/model [^\n]*connection[^\n]*$"):
        hub.fetch_model("some/model")


class Dies(Classifier):
    steps_left = -1

    def loss(self, batch):
        Dies.steps_left -= 1
        if Dies.steps_left == 0:
            raise KeyboardInterrupt
        return super().loss(batch | {"pls": torch.nn.functional.dropout(batch["pls"], 0.2, self.training)})


@pytest.mark.parametrize("bf16", [False, True])
def test_interrupted_training_resumes_to_the_same_weights(bf16, tmp_path):
    rng = np.random.default_rng(0)
    examples = [
        classifier_example(rng.normal(size=(n, 384)).astype(np.float32), [[SECTIONS[i % 7]] for i in range(n)])
        for n in rng.integers(2, 9, 20)
    ]

    def train(name):
        schedule = Schedule(0.01, 4, max_epochs=50, decay=0.9, bf16=bf16)
        return fit(
            Dies, examples[:16], examples[16:], schedule, seed=1, device="cpu", checkpoint=tmp_path / name, name="x"
        )

    whole = train("whole")
    assert len(whole.losses) == np.argmin(whole.losses) + 6
    Dies.steps_left = 13
    with pytest.raises(KeyboardInterrupt):
        train("broken")
    assert len(torch.load(tmp_path / "broken", weights_only=True)["losses"]) == 2
    resumed = train("broken")
    assert resumed.losses == whole.losses
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), rtol=0, atol=0)
