"""The log joint and the paper's estimates, for all the runs of a batch together.

Run by run, a thousand small steps on a GPU would take longer than the sampling itself.
"""

from itertools import pairwise

import numpy as np
import torch
from scipy.special import gammaln
from torch import Tensor

from eatm.inference.batch import Batch
from eatm.inference.centres import feature_sums
from eatm.model.corpus import owners, segment_sums
from eatm.model.features import feature_evidence
from eatm.model.parameters import Parameters
from eatm.model.priors import Priors

_Term = tuple[Tensor, np.ndarray | list[int], np.ndarray]  # the arguments of `_log_rises`


class Estimator:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._priors = np.array(batch.priors).T  # [5, runs]
        self._sizes = np.diff(batch.word_starts)
        starts = zip(batch.corpora, batch.pair_starts, strict=False)
        ends = torch.cat([corpus.pair_offsets[1:].long() + start for corpus, start in starts])
        self._pair_offsets = torch.nn.functional.pad(ends, (1, 0))
        self._document_starts = np.cumsum([0, *(corpus.document_count for corpus in batch.corpora)])
        self._pair_documents = owners(self._pair_offsets)
        self._document_runs = owners(torch.tensor(self._document_starts, device=batch.device))
        self._device_priors = torch.tensor(
            np.array([*self._priors, self._sizes]), dtype=torch.float32, device=batch.device
        )
        document_beta = self._device_priors[Priors._fields.index("document_words")]
        self._pair_priors = document_beta[self._document_runs][self._pair_documents]
        # Neighbours with vocabularies of one size, whose tables can be viewed as one.
        bounds = [0, *(np.flatnonzero(np.diff(self._sizes)) + 1).tolist(), len(self._sizes)]
        self._alike = [slice(first, last) for first, last in pairwise(bounds)]

    def _tables(self, words: Tensor) -> list[Tensor]:
        """[Σ V, A + 1] -> views [runs, V, A + 1] for each stretch of like runs."""
        starts = self._batch.word_starts
        return [
            words[starts[runs.start] : starts[runs.stop]].unflatten(0, (runs.stop - runs.start, -1))
            for runs in self._alike
        ]

    def _totals(self) -> tuple[Tensor, Tensor]:
        """The word counts' column sums [runs, A + 1], and the document words of each document."""
        batch = self._batch
        words = torch.cat([table.sum(1, dtype=torch.int32) for table in self._tables(batch.word_counts)])
        return words, segment_sums(batch.pair_counts, self._pair_offsets)

    def log_joints(self) -> np.ndarray:
        """[runs] what `eatm.model.evidence.log_joint` gives for each, and `feature_evidence`."""
        batch, sizes = self._batch, self._sizes
        alpha, gamma, background_beta, document_beta, aspect_beta = self._priors
        word_totals, document_totals = self._totals()
        each_run = np.arange(len(sizes) + 1)
        terms: list[_Term] = [
            (batch.aspect_counts, each_run, alpha),
            (batch.role_counts, each_run, gamma),
            (batch.word_counts[:, -1], batch.word_starts, background_beta),
            (batch.pair_counts, batch.pair_starts, document_beta),
            (batch.word_counts[:, :-1], batch.word_starts, aspect_beta),
        ]
        normalisers: list[_Term] = [
            (batch.aspect_counts.sum(2), each_run, batch.aspect_count * alpha),
            (batch.role_counts.sum(1), each_run, 3 * gamma),
            (word_totals[:, -1], each_run, sizes * background_beta),
            (document_totals, self._document_starts, sizes * document_beta),
            (word_totals[:, :-1], each_run, sizes * aspect_beta),
        ]
        joints = np.sum(
            [_log_rises(*term) - _log_rises(*other) for term, other in zip(terms, normalisers, strict=True)],
            0,
        )
        return joints + feature_evidence(*feature_sums(batch)) if batch.has_features else joints

    def posterior_means(self) -> Parameters:
        """Every run's (count + prior) / (total + outcomes × prior), laid out as the batch's counts are."""
        batch = self._batch
        alpha, gamma, background_beta, document_beta, aspect_beta, sizes = self._device_priors
        word_totals, document_totals = self._totals()
        word_betas = torch.stack([aspect_beta] * batch.aspect_count + [background_beta], dim=1)
        word_totals = word_totals + sizes[:, None] * word_betas
        document_totals = document_totals + (sizes * document_beta)[self._document_runs]
        words = batch.word_counts.float()
        for runs, table in zip(self._alike, self._tables(words), strict=True):
            table.add_(word_betas[runs, None]).div_(word_totals[runs, None])
        alpha, gamma = alpha[:, None, None], gamma[:, None]
        return Parameters(
            (batch.aspect_counts + alpha)
            / (batch.aspect_counts.sum(2, keepdim=True) + batch.aspect_count * alpha),
            (batch.role_counts + gamma) / (batch.role_counts.sum(1, keepdim=True) + 3 * gamma),
            words,
            (batch.pair_counts + self._pair_priors).div_(
                document_totals.index_select(0, self._pair_documents)
            ),
            self._centres() if batch.has_features else None,
        )

    def _centres(self) -> Tensor:
        sums, sizes = feature_sums(self._batch)
        return torch.from_numpy(sums / (sizes[..., None] + 1)).float().to(self._batch.device)

    def of_run(self, index: int, all_runs: Parameters) -> Parameters:
        """One run's views of what `posterior_means` gave."""
        shared = self._batch.parts(index, all_runs.aspects, all_runs.roles, all_runs.words, all_runs.pairs)
        return Parameters(*shared, *(() if all_runs.centres is None else [all_runs.centres[index]]))


def _log_rises(counts: Tensor, row_starts: np.ndarray | list[int], starts: np.ndarray) -> np.ndarray:
    """[runs] Σ log Γ(count + start) − log Γ(start) over each run's rows of `counts`.

    The device only makes a histogram. The floats are added on the host in one order, so the sum
    depends neither on threads nor on the other runs.
    """
    positive, span = counts.nonzero(as_tuple=True), int(counts.max()) + 1
    ends = torch.tensor(row_starts[1:], device=counts.device)
    keys = torch.searchsorted(ends, positive[0].contiguous(), right=True) * span + counts[positive]
    if span * len(starts) > counts.numel():
        present, times = keys.unique(return_counts=True)
    else:  # faster than sorting, where the bins are few
        histogram = torch.bincount(keys)
        present = histogram.nonzero()[:, 0]
        times = histogram[present]
    runs, values = np.divmod(present.cpu().numpy(), span)
    rises = gammaln(values + starts[runs]) - gammaln(starts[runs])
    return np.bincount(runs, times.cpu().numpy() * rises, len(starts))
