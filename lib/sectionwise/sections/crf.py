"""A linear-chain conditional random field, batched.

A path a gives each of M steps one of S states, and scores

    score(a) = Σ_i emissions[i, a_i] + Σ_{i>0} transitions[a_{i-1}, a_i]
    P(a) = exp(score(a)) / Z,   Z = Σ_a exp(score(a))

`emissions` is [batch, M, S], `transitions` is [S, S], and `mask`
[batch, M] marks the real steps. A state that a sequence lacks has the emission IMPOSSIBLE.
"""

import torch
from torch import Tensor

IMPOSSIBLE = -1e4


def log_partition(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """log Z, by the forward recursion α_i(t) = emissions[i, t] + logsumexp_s (α_{i-1}(s) + transitions[s, t])."""
    steps = emissions.unbind(1)
    alpha = steps[0]
    for step in range(1, len(steps)):
        moved = torch.logsumexp(alpha[:, :, None] + transitions, dim=1) + steps[step]
        alpha = torch.where(mask[:, step, None], moved, alpha)
    return torch.logsumexp(alpha, dim=1)


def negative_log_likelihood(emissions: Tensor, transitions: Tensor, mask: Tensor, allowed: Tensor) -> Tensor:
    """−log P(the path keeps to the allowed states) = log Z − log Z_allowed, for each sequence."""
    constrained = emissions.masked_fill(~allowed, IMPOSSIBLE)
    return log_partition(emissions, transitions, mask) - log_partition(constrained, transitions, mask)


@torch.no_grad()
def marginals(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """P(a_i = s) ∝ exp(α_i(s) + β_i(s)), by the forward and backward recursions."""
    alpha, beta = emissions.clone(), torch.zeros_like(emissions)
    for step in range(1, emissions.shape[1]):
        alpha[:, step] += torch.logsumexp(alpha[:, step - 1, :, None] + transitions, dim=1)
    for step in range(emissions.shape[1] - 1, 0, -1):
        ahead = transitions + (emissions[:, step] + beta[:, step])[:, None, :]
        beta[:, step - 1] = torch.logsumexp(ahead, dim=2) * mask[:, step, None]
    return (alpha + beta).softmax(dim=2)


@torch.no_grad()
def viterbi(emissions: Tensor, transitions: Tensor, mask: Tensor) -> Tensor:
    """The best path [batch, M]. Past its end, a sequence repeats its last state."""
    best = emissions[:, 0]
    stay = torch.arange(emissions.shape[2], device=emissions.device)
    pointers = []
    for step in range(1, emissions.shape[1]):
        scores, previous = (best[:, :, None] + transitions).max(dim=1)
        real = mask[:, step, None]
        best = torch.where(real, scores + emissions[:, step], best)
        pointers.append(torch.where(real, previous, stay))
    path = [best.argmax(dim=1)]
    for previous in reversed(pointers):
        path.append(previous.gather(1, path[-1][:, None])[:, 0])
    return torch.stack(path[::-1], dim=1)
