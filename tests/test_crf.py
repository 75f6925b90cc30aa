from itertools import pairwise, product

import numpy as np
import pytest
import torch

from sectionwise.corpus.records import AbstractSentence, PlsSentence, Review, Section
from sectionwise.sections import crf
from sectionwise.sections.aligner import Aligner, aligner_example, transition_features
from sectionwise.sections.classifier import BiLSTM, Classifier, classifier_example
from sectionwise.sections.pairs import Embedded, pair_features


@pytest.mark.parametrize("seed", range(5))
def test_a_padded_batch_against_brute_force(seed):
    torch.manual_seed(seed)
    shapes = [(4, 3), (1, 4), (3, 2), (2, 4)]
    emissions, transitions = torch.randn(4, 4, 4), torch.randn(4, 4)
    mask = torch.tensor([[step < steps for step in range(4)] for steps, _ in shapes])
    allowed = torch.rand(4, 4, 4) < 0.5
    allowed[:, :, 0] = True
    for row, (_, states) in enumerate(shapes):
        emissions[row, :, states:] = crf.IMPOSSIBLE
    partition, best = crf.log_partition(emissions, transitions, mask), crf.viterbi(emissions, transitions, mask)
    marginals = crf.marginals(emissions, transitions, mask)
    loss = crf.negative_log_likelihood(emissions, transitions, mask, allowed)

    for row, (steps, states) in enumerate(shapes):
        paths = list(product(range(states), repeat=steps))
        scores = torch.stack(
            [
                emissions[row, range(steps), path].sum() + sum(transitions[a, b] for a, b in pairwise(path))
                for path in paths
            ]
        )
        assert partition[row] == pytest.approx(float(scores.logsumexp(0)), abs=1e-4)
        assert tuple(best[row, :steps].tolist()) == paths[scores.argmax()]
        kept = torch.tensor([bool(allowed[row, range(steps), path].all()) for path in paths])
        assert loss[row] == pytest.approx(-float(scores.softmax(0)[kept].sum().log()), abs=1e-4)
        for step, state in product(range(steps), range(states)):
            through = torch.tensor([path[step] == state for path in paths])
            assert marginals[row, step, state] == pytest.approx(float(scores.softmax(0)[through].sum()), abs=1e-4)


def test_transition_features():
    features = transition_features(6)
    assert features[2, 3].tolist() == [0, 0, 0, 0]
    assert features[1, 5].tolist() == pytest.approx([np.log1p(3), 0, 0, 0])
    assert features[3, 3].tolist() == pytest.approx([np.log1p(1), 0, 0, 0])
    assert [features[a, b].tolist() for a, b in [(2, 0), (0, 0), (0, 4)]] == [[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


def random_example(m, n):
    vectors = np.random.default_rng(m).normal(size=(m + n, 384)).astype(np.float16) / 20
    abstract = tuple(AbstractSentence(Section.RESULTS, f"Trial {j} helped.") for j in range(n))
    review = Review("x", None, abstract, tuple(PlsSentence(f"Study {i}.") for i in range(m)))
    item = Embedded(review, vectors[:m], vectors[m:])
    return aligner_example(item, pair_features(item))


def test_alignment_does_not_depend_on_the_batch_and_has_no_sentence_limit():
    torch.manual_seed(0)
    aligner, examples = Aligner().eval(), [random_example(*shape) for shape in [(3, 9), (1, 1), (300, 400), (8, 2)]]
    for example, together in zip(examples, aligner.align(examples), strict=True):
        (alone,) = aligner.align([example])
        assert together.links == alone.links
        assert len(alone.links) == len(example["mask"])
        np.testing.assert_allclose(together.probabilities, alone.probabilities, atol=1e-3)


def test_the_bilstm_is_pytorchs_on_each_unpadded_sequence():
    torch.manual_seed(0)
    ours, theirs = BiLSTM(5, 3), torch.nn.LSTM(5, 3, bidirectional=True, batch_first=True)
    theirs.load_state_dict(ours.ahead.state_dict() | {f"{k}_reverse": v for k, v in ours.back.state_dict().items()})
    steps, lengths = torch.randn(2, 6, 5), torch.tensor([6, 2])
    states = ours(steps, torch.arange(6) < lengths[:, None])
    for row, length in enumerate(lengths):
        torch.testing.assert_close(states[row, :length], theirs(steps[row, :length])[0])


def test_the_classifier_loss_covers_only_linked_sentences():
    model, both = Classifier(bilstm=False), [Section.RESULTS, Section.CONCLUSIONS]
    example = classifier_example(np.eye(3, 384, dtype=np.float32), [[Section.BACKGROUND], [], both])
    total, count = model.loss({key: value[None] for key, value in example.items()})
    logs = np.log(model.probabilities([example])[0])
    assert count == 2
    assert total.item() == pytest.approx(-logs[0, 0] - (logs[2, 5] + logs[2, 6]) / 2)
