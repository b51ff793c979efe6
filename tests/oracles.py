"""The model written out naively, with no code of the package, and small corpora to try it on."""

import itertools
import math
from collections import Counter, defaultdict

import numpy as np

from eatm.model.corpus import Corpus
from eatm.text.encoded import EncodedCorpus


def corpus_of(documents, vocabulary_size):
    return Corpus.from_encoded(EncodedCorpus.from_lists(documents, map(str, range(vocabulary_size))))


def random_documents(seed, documents, vocabulary_size, longest=12):
    """Zipf-like words, with some empty sentences and documents."""
    random = np.random.default_rng(seed)
    frequencies = 1 / np.arange(1, vocabulary_size + 1)
    return [
        [
            random.choice(
                vocabulary_size, random.integers(longest), p=frequencies / frequencies.sum()
            ).tolist()
            for _ in range(random.integers(6))
        ]
        for _ in range(documents)
    ]


def planted(seed, documents=120, aspects=4, words_each=12):
    """Documents in which each aspect owns its words; returns them, the vocabulary's size and the aspects."""
    random = np.random.default_rng(seed)
    background, own = aspects * words_each, (aspects + 1) * words_each
    truth = random.integers(aspects, size=(documents, 5))

    def word(document, aspect):
        role = random.choice(3, p=[0.2, 0.2, 0.6])
        return [background, own + document, aspect * words_each][role] + (role != 1) * random.integers(
            words_each
        )

    text = [[[word(d, aspect) for _ in range(10)] for aspect in row] for d, row in enumerate(truth)]
    return text, own + documents, truth.ravel()


class Urns:
    """Pólya urns: what the Dirichlet priors leave once they are integrated out."""

    def __init__(self, priors, aspect_count, vocabulary_size, transitions):
        self.priors, self.aspect_count, self.size, self.transitions = (
            priors,
            aspect_count,
            vocabulary_size,
            transitions,
        )
        self.seen = defaultdict(Counter)

    def aspect_urn(self, before):
        return ("aspect", before if self.transitions else None), self.priors.aspects, self.aspect_count

    def role_urn(self):
        return "role", self.priors.roles, 3

    def word_urn(self, role, document, aspect):
        name = ["background", ("document", document), ("aspect words", aspect)][role]
        return name, self.priors[2 + role], self.size

    def observe(self, urn, outcome):
        name, prior, size = urn
        probability = (self.seen[name][outcome] + prior) / (self.seen[name].total() + size * prior)
        self.seen[name][outcome] += 1
        return math.log(probability)

    def draw(self, urn, random):
        name, prior, size = urn
        outcome = random.choices(range(size), [self.seen[name][i] + prior for i in range(size)])[0]
        self.observe(urn, outcome)
        return outcome


def log_joint_by_urns(documents, z, y, urns):
    z, y, total = iter(z), iter(y), 0.0
    for number, document in enumerate(documents):
        aspect = None
        for sentence in document:
            total += urns.observe(urns.aspect_urn(aspect), aspect := next(z))
            for word in sentence:
                total += urns.observe(urns.role_urn(), role := next(y))
                total += urns.observe(urns.word_urn(role, number, aspect), word)
    return total


def all_assignments(documents, aspect_count):
    sentences = [sentence for document in documents for sentence in document]
    every_z = itertools.product(range(aspect_count), repeat=len(sentences))
    return list(itertools.product(every_z, itertools.product(range(3), repeat=sum(map(len, sentences)))))


def log_probability_given(parameters, corpus, documents, z, y):
    """log p(w, z, y | parameters)."""
    aspects, roles, words, pairs = (tensor.tolist() for tensor in parameters.tensors.values())
    z, tokens, total = iter(z), zip(y, corpus.pairs.tolist(), strict=True), 0.0
    for document in documents:
        aspect = -1
        for sentence in document:
            total += math.log(aspects[aspect if len(aspects) > 1 else 0][aspect := next(z)])
            for word, (role, pair) in zip(sentence, tokens, strict=False):
                total += math.log(roles[role] * [words[word][-1], pairs[pair], words[word][aspect]][role])
    return total


class Planted:
    """Parameters drawn from the model's priors, and documents drawn from them word by word."""

    def __init__(self, seed, aspect_share, stickiness=0.5, aspects=4, size=300):
        self.random = random = np.random.default_rng(seed)
        self.vocabulary = [f"w{number}" for number in range(size)]
        self.aspect_words = random.dirichlet(np.full(size, 0.05), aspects)
        self.background_words = random.dirichlet(np.full(size, 0.1))
        self.roles = [(1 - aspect_share) / 2, (1 - aspect_share) / 2, aspect_share]
        self.transitions = stickiness * np.eye(aspects) + (1 - stickiness) / aspects

    def draw(self, count, sentences=6, words=8):
        """The documents, each sentence's aspect and each word's role."""
        random, size, documents, z, y = self.random, len(self.vocabulary), [], [], []
        for _ in range(count):
            own_words, aspect = random.dirichlet(np.full(size, 0.02)), random.integers(len(self.transitions))
            documents.append([])
            for _ in range(sentences):
                z.append(aspect := random.choice(len(self.transitions), p=self.transitions[aspect]))
                y += (roles := random.choice(3, words, p=self.roles).tolist())
                sources = self.background_words, own_words, self.aspect_words[aspect]
                documents[-1].append(
                    [self.vocabulary[random.choice(size, p=sources[role])] for role in roles]
                )
        return documents, np.array(z), np.array(y)


def matched_accuracy(truth, found):
    """Under the best of all renumberings."""
    count = max(truth.max(), found.max()) + 1
    return max(np.mean(np.array(order)[found] == truth) for order in itertools.permutations(range(count)))
