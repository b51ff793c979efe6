"""The CPU sampler beside the release's, tomotopy's LDA and the paper's collapsed sampler.

    python benchmarks/sampler_cpu.py DATA

The corpus is all of DATA/categories together, with the paper's model and priors and 10 aspects.
"""

import argparse
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import tomotopy
import torch
from revisions import RELEASE, serving

from eatm.inference.batch import EVEN_ROLES, MOSTLY_ASPECT_ROLES, Batch, Run
from eatm.inference.collapsed.sequential import CollapsedSampler
from eatm.inference.gibbs.cpu.blocked import NumbaSampler
from eatm.model.corpus import Corpus
from eatm.model.evidence import log_joint
from eatm.settings import InferenceSettings, ParsingSettings
from eatm.text.encoded import EncodedCorpus
from eatm.text.encoding import Encoder
from eatm.text.prepared import open_corpus

ASPECTS, SETTLING_SWEEPS, TIMED_TOKENS, ROUNDS = 10, 100, 20_000_000, 7


def encode(files: list[Path]) -> EncodedCorpus:
    corpora = [open_corpus(file, ParsingSettings()) for file in files]
    return Encoder(corpora[0].preprocessing.stop_words).encode(
        one for corpus in corpora for one in corpus.documents
    )


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def start_chain(corpus: Corpus, kernel: str, threads: int = 1, seed: int = 0):
    roles = EVEN_ROLES if kernel == "collapsed" else MOSTLY_ASPECT_ROLES
    batch = Batch([Run(corpus, seed=seed, first_roles=roles)], ASPECTS, False, torch.device("cpu"))
    return batch, (CollapsedSampler if kernel == "collapsed" else NumbaSampler)(batch, threads)


def throughput(encoded: EncodedCorpus, threads: int, versions: list[Callable]) -> None:
    """The three take turns, so that a busy machine slows them alike."""
    peer = tomotopy.LDAModel(k=ASPECTS, eta=0.01, seed=0)
    for first, last in pairwise(encoded.sentence_offsets[encoded.document_offsets]):
        if last > first:
            peer.add_doc([encoded.vocabulary[word] for word in encoded.words[first:last]])
    peer.optim_interval = 0
    peer.train(SETTLING_SWEEPS, workers=threads)
    with tempfile.TemporaryDirectory() as folder:
        encoded.save(Path(folder))
        for call in versions:
            call("start_chain", folder, ASPECTS, threads)
            call("sweep", 0, SETTLING_SWEEPS)

    sweeps, rounds = max(20, TIMED_TOKENS // len(encoded.words)), []
    for first in range(SETTLING_SWEEPS, SETTLING_SWEEPS + ROUNDS * sweeps, sweeps):
        (ours, state), (released, same) = (call("sweep", first, first + sweeps) for call in versions)
        assert state == same, "the release drew something else"
        rounds.append((ours, released, seconds(partial(peer.train, sweeps, workers=threads))))
    own, before, other = (
        len(encoded.words) * sweeps / statistics.median(times) / 1e6 for times in zip(*rounds, strict=True)
    )
    print(
        f"{threads} thread(s), M tokens/s: eatm {own:.1f}; "
        f"the release {before:.1f}, ratio {own / before:.2f}; "
        f"tomotopy ({tomotopy.isa}) {other:.1f}, ratio {own / other:.2f}",
        flush=True,
    )


def race(corpus: Corpus, seed: int) -> None:
    """Reading the log joint is off the clock. The blocked chain starts as it does by default."""

    def joint(batch: Batch) -> float:
        return log_joint(corpus, batch.counts(0), batch.priors[0]) / corpus.token_count

    start = time.perf_counter()
    batch, sampler = start_chain(corpus, "collapsed", seed=seed)
    sampler.sweep(range(200))
    budget, goal = time.perf_counter() - start, joint(batch)

    start, warming, joints = time.perf_counter(), InferenceSettings.burn_in // 3, []
    batch, sampler = start_chain(corpus, "numba", seed=seed)
    sampler.sweep(range(warming), warming=True)
    spent = time.perf_counter() - start
    while (
        spent := spent
        + seconds(partial(sampler.sweep, range(warming + len(joints), warming + len(joints) + 1)))
    ) <= budget:
        joints.append(joint(batch))
    print(
        f"seed {seed}, {budget:.1f} s: collapsed {goal:.4f} after 200 sweeps; "
        f"gibbs {statistics.mean(joints[-50:]):.4f} "
        f"over the last 50 of {len(joints)} exact sweeps, after {warming} warming ones"
    )


def memory(corpus: Corpus) -> None:
    tracemalloc.start()  # sees NumPy's and Numba's arrays, but not PyTorch's
    batch, sampler = start_chain(corpus, "numba")
    sampler.sweep(range(3))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    tensors = [
        value
        for holder in (batch, batch.corpora[0])
        for value in vars(holder).values()
        if torch.is_tensor(value)
    ]
    tables = 2 * batch.word_counts.nbytes  # counts and draws
    total = peak + sum(tensor.nbytes for tensor in tensors) - tables
    print(
        f"memory: {total / corpus.token_count:.0f} bytes a token with the corpus, "
        f"beside {tables / 1e6:.0f} MB of tables"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--categories", default="*", help="a glob, to use some categories only")
    parser.add_argument("--release", default=RELEASE)
    parser.add_argument("--speed-only", action="store_true")
    arguments = parser.parse_args()
    encoded = encode(sorted((arguments.data / "categories").glob(f"{arguments.categories}.jsonl.gz")))
    corpus = Corpus.from_encoded(encoded)
    print(f"{corpus.token_count:,} tokens, {corpus.vocabulary_size:,} words")
    torch.set_num_threads(1)
    with serving(None) as ours, serving(arguments.release) as released:
        for threads in (1, 2):
            throughput(encoded, threads, [ours, released])
    if arguments.speed_only:
        return
    start_chain(corpus, "collapsed")[1].sweep(range(1))  # compiles
    for seed in range(3):
        race(corpus, seed)
    memory(corpus)


if __name__ == "__main__":
    main()
