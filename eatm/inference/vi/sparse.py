"""A Dirichlet over the vocabulary for each document, without a documents × vocabulary matrix."""

from functools import cached_property
from typing import ClassVar

import torch
from pyro.distributions import Gamma, TorchDistribution
from torch import Tensor
from torch.distributions import constraints, register_kl

from eatm.model.corpus import Corpus, segment_sums


class DocumentDirichlet(TorchDistribution):
    """Each document's Dirichlet(`prior` + `counts`), seen at the words that the document has.

    `counts` and a value are [pairs]; densities and divergences are [documents]. The words that a
    document lacks act as one outcome, which takes the probability that is left.
    """

    arg_constraints: ClassVar[dict[str, constraints.Constraint]] = {}
    support = constraints.unit_interval
    has_rsample = True

    def __init__(self, corpus: Corpus, prior: float, counts: Tensor) -> None:
        super().__init__(torch.Size([corpus.document_count]), validate_args=False)
        self.corpus, self.prior, self.counts = corpus, prior, counts

    @cached_property
    def concentration(self) -> Tensor:
        """[pairs]"""
        return self.prior + self.counts

    @cached_property
    def totals(self) -> Tensor:
        """[documents] the concentration of the whole vocabulary."""
        return self.by_document(self.counts) + self.prior * self.corpus.vocabulary_size

    @property
    def unseen(self) -> Tensor:
        """[documents] the concentration of the words that each lacks."""
        return (self.corpus.vocabulary_size - self.corpus.pair_offsets.diff()).to(self.counts) * self.prior

    @property
    def mean(self) -> Tensor:
        return self.concentration / self._by_pair(self.totals)

    @property
    def mean_log(self) -> Tensor:
        """[pairs] E[log ψ]."""
        return self.concentration.digamma() - self._by_pair(self.totals.digamma())

    def by_document(self, values: Tensor) -> Tensor:
        return segment_sums(values, self.corpus.pair_offsets)

    def expand(self, batch_shape: torch.Size, _instance: None = None) -> "DocumentDirichlet":  # type: ignore[override]
        if tuple(batch_shape) != self.batch_shape:
            raise NotImplementedError("A DocumentDirichlet stands in the plate of its documents alone.")
        return self

    def rsample(self, sample_shape: torch.Size = torch.Size()) -> Tensor:  # type: ignore[override]  # noqa: B008
        if sample_shape:
            raise NotImplementedError("A DocumentDirichlet gives one draw at a time.")
        seen, unseen = (
            Gamma(shapes, 1.0, validate_args=False).rsample() for shapes in (self.concentration, self.unseen)
        )
        return self.normalised(seen, unseen)

    def normalised(self, seen: Tensor, unseen: Tensor) -> Tensor:
        """[pairs] ψ, from weights for the words that documents have [pairs] and lack [documents]."""
        return seen / self._by_pair(self.by_document(seen) + unseen)

    def _by_pair(self, values: Tensor) -> Tensor:
        return values.index_select(0, self.corpus.pair_documents)

    def log_prob(self, value: Tensor) -> Tensor:
        seen = self.by_document((self.concentration - 1).xlogy(value) - self.concentration.lgamma())
        left = (1 - self.by_document(value)).clamp(min=torch.finfo(value.dtype).tiny)
        unseen = (self.unseen - 1).xlogy(left) - self.unseen.lgamma()
        return self.totals.lgamma() + seen + unseen.where(self.unseen > 0, 0)


@register_kl(DocumentDirichlet, DocumentDirichlet)
def _divergence(q: DocumentDirichlet, p: DocumentDirichlet) -> Tensor:
    """The two have one prior, so the words that a document lacks cancel."""
    if q.prior != p.prior:
        raise NotImplementedError("The divergence is known between DocumentDirichlets of one prior.")
    cells = p.concentration.lgamma() - q.concentration.lgamma() + (q.counts - p.counts) * q.mean_log
    return q.totals.lgamma() - p.totals.lgamma() + q.by_document(cells)
