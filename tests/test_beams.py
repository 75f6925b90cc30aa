"""The tree decoder, against transformers' own beam search."""

from dataclasses import replace

import pytest
import torch

from sectionwise.runtime import int8
from sectionwise.summaries.beams.bart import _half_precision
from sectionwise.summaries.beams.decoder import TreeDecoder
from sectionwise.summaries.decoders import ReferenceDecoder
from sectionwise.summaries.generator import Generator
from sectionwise.summaries.stages.run import Run
from sectionwise.summaries.stages.writing import on_threads

needs_int8 = pytest.mark.skipif(not int8.has_int8(), reason="this CPU has no AVX2")


@pytest.fixture
def generator(summaries):
    return Generator(summaries / "models/generator-elife-abstract.safetensors", "cpu", strength=0.7)


@pytest.fixture
def requests(generator, summaries):
    segments = [one.segments["Abstract"].sentences for one in Run(summaries).articles[:3]]
    return lambda strategy: [generator.request(one, strategy, "elife") for one in segments]


@pytest.mark.parametrize(
    ("strategy", "common", "least", "most"),
    [("gaps", 400, 30, 40), ("gaps", 0, 1, 120), ("beams", 400, 1, 30), ("gaps", 0, 0, 1)],
    ids=["cut at the limit", "ending early", "sixteen beams", "one token"],
)
def test_in_fp32_every_beam_is_that_of_transformers(generator, requests, strategy, common, least, most):
    tuned = replace(generator.tuned, common_tokens=common)
    asked = [replace(one, least=least, most=most + at) for at, one in enumerate(requests(strategy)[:2])]
    assert TreeDecoder(tuned, exact=True)(asked) == list(map(ReferenceDecoder(tuned, "cpu"), asked))


def test_candidates_do_not_depend_on_their_group(generator, requests):
    asked = requests("gaps")
    assert list(on_threads(generator, asked)) == generator.write_group(asked) == list(map(generator.write, asked))


@pytest.mark.parametrize(("has_int8", "sizes"), [(True, [4, 2, 1, 1, 1]), (False, [1] * 5)])
def test_only_beam_searches_on_a_cpu_with_int8_are_grouped(generator, requests, monkeypatch, has_int8, sizes):
    monkeypatch.setattr(int8, "has_int8", lambda: has_int8)
    groups = [requests("gaps") * 9, requests("gaps"), requests("sampling"), requests("greedy"), []]
    assert [generator.group_size(group, workers=2) for group in groups] == sizes


def test_another_cpu_writes_with_ctranslate2(generator, requests, monkeypatch):
    monkeypatch.setattr(int8, "has_int8", lambda: False)
    monkeypatch.setattr(TreeDecoder, "__init__", None)
    assert [len(texts) for texts in generator.write_group(requests("gaps")[:2])] == [16, 16]


@needs_int8
def test_an_int8_layer_is_close_for_rows_of_any_scale():
    torch.manual_seed(0)
    layer, rows = torch.nn.Linear(256, 64).requires_grad_(False), torch.randn(4, 256)
    rows *= torch.tensor([[0.0], [0.01], [1.0], [1000.0]])
    found, exact = int8.Int8Linear(layer.weight, layer.bias)(rows), layer(rows)
    assert ((found - exact).norm(dim=1) <= 0.02 * (exact - layer.bias).norm(dim=1)).all()


@needs_int8
def test_an_int8_layer_does_not_overflow_on_its_largest_products():
    found = int8.Int8Linear(torch.ones(16, 256), torch.zeros(16))(torch.ones(4, 256))
    assert found.flatten().tolist() == pytest.approx([256] * 64)


@pytest.mark.parametrize(
    ("instructions", "bf16", "kind"),
    [("AVX2", False, torch.bfloat16), ("AVX512", False, torch.float16), ("AVX512", True, torch.bfloat16)],
)
def test_the_cache_is_fp16_only_with_avx512_that_lacks_bf16(instructions, bf16, kind, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: instructions)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: bf16)
    assert _half_precision() == kind
