"""APTSumm with its real models: `make test-real`."""

from dataclasses import replace

import pandas as pd
import pytest

import sectionwise
from sectionwise.cli import main
from sectionwise.corpus.sentences import split_sentences
from sectionwise.runtime.adapters import Card, save_adapter
from sectionwise.runtime.files import packaged
from sectionwise.runtime.hub import fetch_model
from sectionwise.summaries.beams.decoder import TreeDecoder
from sectionwise.summaries.decoders import FastDecoder, ReferenceDecoder
from sectionwise.summaries.generator import Generator
from sectionwise.summaries.generator_training import train_generator
from sectionwise.summaries.presets import PRESETS
from sectionwise.summaries.reranker import Reranker
from sectionwise.summaries.simcls import train_reranker

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def article():
    return sectionwise.read_articles(packaged("sample") / "articles")[0]


def test_the_default_run_uses_the_sample_and_the_shipped_weights(tmp_path):
    assert main(["run", "summaries", "--workspace", str(tmp_path)]) == 0
    assert not (tmp_path / "models").exists()
    assert pd.read_csv(tmp_path / "results/summaries/table3.csv").query("system == 'APTSumm'")["rouge1"].min() > 30
    found = pd.read_csv(tmp_path / "results/summaries/composed_faithfulness.csv")
    assert set(found.query("system == 'Composed'")["new_numbers"]) == {0}


def test_a_hub_model_writes_sentences_that_pass(article):
    sentences = sectionwise.summarise(article, model="google/flan-t5-small", words=150).sentences
    assert sentences["support"].min() >= 0.5 and "model" in set(sentences["origin"])


def test_ctranslate2_agrees_with_transformers_on_a_shipped_generator(article, tmp_path):
    generator = Generator(packaged("weights") / "generator-plos-introduction.safetensors", "cpu", strength=0.7)
    request = replace(generator.request([article.abstract], "greedy", "plos"), each=4)
    fast = FastDecoder(generator.tuned, "cpu", precision="float32", cache=tmp_path)(request)
    assert fast[0][0] == ReferenceDecoder(generator.tuned, "cpu")(request)[0][0]


def test_the_tree_decoder_gives_transformers_beams_on_a_shipped_generator(article):
    generator = Generator(packaged("weights") / "generator-plos-introduction.safetensors", "cpu", strength=0.7)
    request = generator.request(split_sentences(article.abstract), "gaps", "plos")
    assert TreeDecoder(generator.tuned, exact=True)([request]) == [ReferenceDecoder(generator.tuned, "cpu")(request)]


def test_the_paper_preset_at_full_size(article, tmp_path):
    """Two training steps of bart-large-cnn and of roberta-base, sixteen candidates, and their ranking."""
    preset, job = PRESETS["paper"], {"folder": tmp_path / "steps", "device": "cpu", "name": "paper", "seed": 0}
    pairs = [(article.abstract, " ".join(article.lay_summary.split()[:45]))] * 2
    model, losses = train_generator(
        fetch_model(preset.generator), pairs, preset.generator_tuning, start=None, common_tokens=0, **job
    )
    assert len(losses) == 2 and sum(p.numel() for p in model.parameters() if p.requires_grad) > 400e6
    use = {"source_tokens": 1024, "usual_tokens": 50, "common_tokens": 0}
    save_adapter(model, Card(preset.generator, None, "", use), tmp_path / "generator")
    del model
    generator = Generator(tmp_path / "generator", "cpu")
    candidates = generator.write(generator.request([article.abstract], "beams", "elife"))
    assert len(candidates) == 16 and "sleep" in candidates[0].lower()
    examples = [(article.abstract, pairs[0][1], candidates)]
    model, losses = train_reranker(
        fetch_model(preset.reranker), examples, preset.reranker_tuning, first_token=True, **job
    )
    assert len(losses) == 2 and model.num_parameters() > 120e6
    save_adapter(model, Card(preset.reranker, None, "", {"first_token": True}), tmp_path / "reranker")
    assert len(Reranker(tmp_path / "reranker", "cpu").rank(article.abstract, candidates)) == len(set(candidates) - {""})
