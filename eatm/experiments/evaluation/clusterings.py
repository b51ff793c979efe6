"""Other ways to cluster sentences into aspects: LDA, k-means, and position alone."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer

from eatm.text.encoded import EncodedCorpus
from eatm.text.encoding import is_masked

_WORDS_KEPT = 10
_PASSES_OVER_DOCUMENTS, _PASSES_OVER_SENTENCES = 50, 20
_K_MEANS_STARTS = 10


@dataclass(frozen=True)
class Clustering:
    """`clusters` [sentences] has each sentence's cluster, and `words` each cluster's top words."""

    clusters: np.ndarray
    words: list[tuple[str, ...]]


def lda(corpus: EncodedCorpus, count: int, seed: int, passes: int = _PASSES_OVER_DOCUMENTS) -> Clustering:
    """Standard LDA on the documents. A sentence goes to the topic expected to have most of its words."""
    counts, owners = _counts(corpus, corpus.sentence_offsets[corpus.document_offsets]), _owners(corpus)
    model = LatentDirichletAllocation(count, max_iter=passes, random_state=seed)
    mixtures = model.fit_transform(counts)  # [documents, topics]
    topics = model.components_ / model.components_.sum(1, keepdims=True)  # [topics, vocabulary]
    sentences = np.repeat(np.arange(corpus.sentence_count), np.diff(corpus.sentence_offsets))
    chances = mixtures[owners[sentences]] * topics.T[corpus.words]  # [tokens, topics]
    expected = 1e-9 * mixtures[owners]  # which decides for a sentence without words
    np.add.at(expected, sentences, chances / chances.sum(1, keepdims=True))
    return Clustering(expected.argmax(1), _top_words(corpus, model.components_ - model.topic_word_prior_))


def sentence_lda(corpus: EncodedCorpus, count: int, seed: int) -> Clustering:
    """Each sentence is a document of its own, which keeps the topics from following the entities."""
    apart = replace(corpus, document_offsets=np.arange(corpus.sentence_count + 1))
    return lda(apart, count, seed, _PASSES_OVER_SENTENCES)


def k_means(corpus: EncodedCorpus, count: int, seed: int) -> Clustering:
    """On the sentences' tf-idf vectors, scaled to length 1 so that distance follows the cosine."""
    vectors = TfidfTransformer().fit_transform(_counts(corpus, corpus.sentence_offsets))
    model = KMeans(min(count, corpus.sentence_count), n_init=_K_MEANS_STARTS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # clusters may stay empty
        return _with_frequent_words(corpus, model.fit_predict(vectors), count)


def position(corpus: EncodedCorpus, count: int, seed: int) -> Clustering:
    """Each document is cut into `count` equal stretches, and a sentence goes where its middle lies."""
    owners = _owners(corpus)
    places = np.arange(corpus.sentence_count) - corpus.document_offsets[owners]
    lengths = np.diff(corpus.document_offsets)[owners]
    return _with_frequent_words(corpus, (2 * places + 1) * count // (2 * lengths), count)


def _owners(corpus: EncodedCorpus) -> np.ndarray:
    """[sentences] the document of each."""
    return np.repeat(np.arange(corpus.document_count), np.diff(corpus.document_offsets))


def _counts(corpus: EncodedCorpus, offsets: np.ndarray) -> csr_array:
    """[stretches, vocabulary] word counts, given where each stretch of tokens starts."""
    shape = len(offsets) - 1, len(corpus.vocabulary)
    counts = csr_array((np.ones(len(corpus.words)), corpus.words, offsets), shape, copy=True)
    counts.sum_duplicates()
    return counts


def _with_frequent_words(corpus: EncodedCorpus, clusters: np.ndarray, count: int) -> Clustering:
    frequencies = np.zeros((count, len(corpus.vocabulary)))
    np.add.at(frequencies, (np.repeat(clusters, np.diff(corpus.sentence_offsets)), corpus.words), 1)
    return Clustering(clusters, _top_words(corpus, frequencies))


def _top_words(corpus: EncodedCorpus, frequencies: np.ndarray) -> list[tuple[str, ...]]:
    """From [clusters, vocabulary] counts, which may be expected ones. As in a template, masks do not show."""
    shown = frequencies * [not is_masked(word) for word in corpus.vocabulary]
    return [
        tuple(
            corpus.vocabulary[word]
            for word in np.argsort(-row, kind="stable")[:_WORDS_KEPT]
            if row[word] >= 0.5
        )
        for row in shown
    ]
