"""The kernels against the plain PyTorch steps, on the same parameters and uniform numbers."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import stats

from eatm.inference import streams
from eatm.inference.batch import Run
from eatm.inference.gibbs import plain
from eatm.inference.gibbs.cpu.uniforms import uniforms
from eatm.model.counts import Counts
from eatm.model.likelihood import sentence_scores
from eatm.model.priors import Priors
from tests.inference.engines import BLOCKED, NUMBA, PLAIN, on_every_model, on_kernels
from tests.oracles import corpus_of, random_documents

ORDINARY = random_documents(0, 25, 60), 60
EDGES = {
    "ordinary": (*ORDINARY, 10),
    "one aspect": (*ORDINARY, 1),
    "16 aspects": (*ORDINARY, 16),
    "17 aspects": (*ORDINARY, 17),
    "129 aspects, most of them empty": (random_documents(1, 3, 12), 12, 129),
    "a document with the whole vocabulary": ([[list(range(40)), [1]], [], [[], [2, 3]]], 40, 3),
    "a very long sentence": ([[[i * i % 50 for i in range(300)], [3]], [[1, 2]]], 50, 3),
}


def assert_counts_match_state(batch, index=0):
    counted = Counts.of(batch.corpora[index], batch.assignment(index), batch.aspect_count, batch.transitions)
    for name, kept in vars(batch.counts(index)).items():
        assert kept.tolist() == getattr(counted, name).tolist(), name


@on_kernels
@pytest.mark.parametrize("transitions", [False, True])
@pytest.mark.parametrize("case", EDGES)
def test_kernels_draw_what_the_plain_steps_draw(engine, transitions, case):
    documents, size, aspect_count = EDGES[case]
    corpus = corpus_of(documents, size)
    batch, sampler = engine.start([Run(corpus, seed=3, chain=2)], aspect_count, transitions)
    sampler.sweep(range(7, 8))

    parameters = sampler.parameters(0).map(lambda tensor: tensor.cpu().double().clamp(min=1e-30))
    for_aspects = torch.from_numpy(uniforms((3, 2, 7, streams.ASPECTS), 0, corpus.sentence_count))
    for_roles = torch.from_numpy(uniforms((3, 2, 7, streams.ROLES), 0, corpus.token_count))
    aspects = plain.draw_aspects(corpus, parameters, sentence_scores(corpus, parameters), for_aspects)
    assert batch.aspects.tolist() == aspects.tolist()
    assert batch.sources.tolist() == plain.draw_roles(corpus, parameters, aspects, for_roles).sources.tolist()
    assert parameters.words.sum(0).tolist() == pytest.approx([1] * (aspect_count + 1), abs=1e-4)
    assert_counts_match_state(batch)


@on_every_model
@pytest.mark.parametrize("case", EDGES)
def test_counts_follow_the_state_at_the_edges(engine, transitions, case):
    if engine.interpreted:
        pytest.skip("the comparison with the plain steps covers this")
    documents, size, aspect_count = EDGES[case]
    batch, sampler = engine.start([Run(corpus_of(documents, size))], aspect_count, transitions)
    sampler.sweep(range(2), warming=True)
    sampler.sweep(range(2, 12))
    assert_counts_match_state(batch)


@on_every_model
def test_a_sentence_of_5000_words_stays_in_its_aspect(engine, transitions):
    if engine.interpreted:
        pytest.skip("too slow under the interpreter")
    corpus = corpus_of([[[i % 500 for i in range(5000)], [1, 2]]], 500)
    batch, sampler = engine.start([Run(corpus, seed=seed) for seed in range(4)], 5, transitions)
    before = batch.aspects[::2].tolist()
    sampler.sweep(range(1))
    # Only the collapsed sampler takes a sentence out of the counts, and so can move this one.
    assert batch.aspects[::2].tolist() == before or engine.kernel == "collapsed"
    assert_counts_match_state(batch)


@on_kernels
@pytest.mark.parametrize("prior", [0.05, 1.7])
def test_document_models_follow_their_beta_marginals(engine, prior):
    corpus = corpus_of([[[0, 0, 0, 0, 0, 1, 1, 2]]] * 250, 5)
    batch, sampler = engine.start([Run(corpus, Priors(document_words=prior))], 2)
    counts = batch.pair_counts.view(-1, 3).cpu().numpy().copy()
    sampler.sweep(range(1))
    drawn = sampler.parameters(0).pairs.view(-1, 3).cpu().double().numpy()
    ranks = stats.beta.cdf(drawn, counts + prior, counts.sum(1, keepdims=True) - counts + 4 * prior)
    # Compared where float32 can still tell a draw from 0 and from 1.
    resolved = (counts > 0) & (counts < counts.sum(1, keepdims=True))
    for word in range(3):
        assert stats.kstest(ranks[resolved[:, word], word], "uniform").pvalue > 1e-3


@on_kernels
def test_warming_uses_the_same_discounted_counts_everywhere(engine):
    corpus = corpus_of(*ORDINARY)
    batch, sampler = engine.start([Run(corpus)], 4)
    expected = plain.draw_parameters(
        corpus, PLAIN.start([Run(corpus)], 4)[0].counts(0), Priors(), torch.Generator(), True
    )
    sampler.sweep(range(1), warming=True)
    drawn = sampler.parameters(0)
    torch.testing.assert_close(drawn.words.cpu(), expected.words, rtol=1e-4, atol=0)
    torch.testing.assert_close(drawn.pairs.cpu(), expected.pairs, rtol=1e-4, atol=0)
    assert_counts_match_state(batch)


@on_every_model
def test_a_run_in_a_batch_gives_what_it_gives_alone(engine, transitions):
    corpus, other = corpus_of(*ORDINARY), corpus_of(random_documents(5, 9, 20), 20)
    run = Run(corpus, Priors(1, 2, 0.1, 0.02, 0.3), seed=4, chain=1, steering={(3, 1): 5})
    alone, lone_sampler = engine.start([run], 3, transitions)
    together, sampler = engine.start([Run(other), Run(corpus), run], 3, transitions, threads=2)
    sweeps = 1 if engine.interpreted else 10
    lone_sampler.sweep(range(sweeps))
    for sweep in range(sweeps):
        sampler.sweep(range(sweep, sweep + 1))
    assert together.assignment(2).sources.tolist() == alone.sources.tolist()
    assert together.assignment(1).sources.tolist() != alone.sources.tolist()
    counted = Counts.of(alone.corpora[0], alone.assignment(0), 3, transitions)
    assert (together.counts(2).words - counted.words).nonzero().tolist() == [[3, 1]]


@pytest.mark.parametrize(
    "engine", [engine for engine in BLOCKED if engine == NUMBA or engine.device == "cuda"], ids=str
)
@pytest.mark.parametrize("transitions", [False, True])
def test_a_large_run_repeats_bit_for_bit_with_any_threads(engine, transitions):
    corpus, results = corpus_of(random_documents(2, 600, 3000, longest=100), 3000), []
    for threads in (1, 2, 3):
        batch, sampler = engine.start([Run(corpus)], 10, transitions, threads)
        sampler.sweep(range(10))
        results.append(batch.sources.cpu().numpy())
        assert_counts_match_state(batch)
    assert np.array_equal(results[0], results[1])
    assert np.array_equal(results[0], results[2])


def test_every_triton_kernel_compiles_for_sm_90():
    pytest.importorskip("triton")
    # In a process of its own, since the interpreter replaces the kernels as they are imported.
    compiled = subprocess.run(
        [sys.executable, "-m", "tests.inference.compile_triton"], capture_output=True, text=True
    )
    assert compiled.returncode == 0, compiled.stderr
    assert len(set(compiled.stdout.split())) == 9
