"""The counts of an assignment, from which every posterior follows."""

from dataclasses import dataclass

import torch
from torch import Tensor

from eatm.model.corpus import Corpus

BACKGROUND, DOCUMENT, ASPECT = range(3)  # the paper's y, less one


@dataclass(frozen=True)
class Assignment:
    """
    Attributes:
        aspects: [sentences] z.
        sources: [tokens] the sentence's aspect, A for the background, or A + 1 for the document.
    """

    aspects: Tensor
    sources: Tensor

    @classmethod
    def from_roles(cls, corpus: Corpus, aspects: Tensor, roles: Tensor, aspect_count: int) -> "Assignment":
        """From z [sentences] and y [tokens]."""
        return cls(
            aspects, torch.where(roles == ASPECT, aspects[corpus.token_sentences], aspect_count + roles)
        )

    def roles(self, aspect_count: int) -> Tensor:
        """[tokens] y."""
        return torch.where(self.sources < aspect_count, ASPECT, self.sources - aspect_count)


@dataclass(frozen=True)
class Posterior:
    """
    Attributes:
        aspects: [sentences, A] each sentence's probabilities.
        roles: [tokens, 3] each word's: background, document and aspect.
    """

    aspects: Tensor
    roles: Tensor

    def cpu(self) -> "Posterior":
        return Posterior(self.aspects.cpu(), self.roles.cpu())

    def most_probable(self, corpus: Corpus) -> Assignment:
        return Assignment.from_roles(
            corpus, self.aspects.argmax(1), self.roles.argmax(1), self.aspects.shape[1]
        )

    def labels(self, assignment: Assignment) -> "Labels":
        return Labels(
            assignment.aspects,
            assignment.sources,
            self.aspects.gather(1, assignment.aspects[:, None])[:, 0].float(),
        )


@dataclass(frozen=True)
class Labels(Assignment):
    """With the `probabilities` [sentences] of its aspects."""

    probabilities: Tensor


@dataclass(frozen=True)
class Counts:
    """
    Attributes:
        aspects: [1, A] sentences in each aspect; with transitions [A + 1, A], by the aspect before,
            the last row for a document's first sentence.
        roles: [3] background, document and aspect words.
        words: [V, A + 1] each word's tokens in each aspect, and last in the background.
        pairs: [pairs] each (document, word) pair's tokens that are document words.
    """

    aspects: Tensor
    roles: Tensor
    words: Tensor
    pairs: Tensor

    @classmethod
    def of(cls, corpus: Corpus, assignment: Assignment, aspect_count: int, transitions: bool) -> "Counts":
        aspects, sources = assignment.aspects.long(), assignment.sources
        rows, columns = (aspect_count + 1 if transitions else 1), aspect_count + 1
        if transitions:
            before = torch.cat([aspects.new_full((1,), aspect_count), aspects])
            before[corpus.document_offsets] = aspect_count
            aspects = before[:-1] * aspect_count + aspects
        shared = sources < columns
        cells = corpus.words[shared].long() * columns + sources[shared]
        return cls(
            torch.bincount(aspects, minlength=rows * aspect_count).view(rows, aspect_count),
            torch.bincount(assignment.roles(aspect_count), minlength=3),
            torch.bincount(cells, minlength=corpus.vocabulary_size * columns).view(-1, columns),
            torch.bincount(corpus.pairs[~shared], minlength=corpus.pair_count),
        )
