"""From scored sentences to a summary of a given length."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, log_expit

from summarizer.article import Article

_REPEATED_SHARE = 0.8  # of a sentence's terms, which also make up half of one chosen sentence
_ROUNDS = 50  # a long summary takes several sentences a round, which keeps the time linear
_POOL = (3, 20)  # summaries' worth of words, between which the better half of an article competes
# Exponents, chosen by cross-validation.
_FLATTENING = 0.5  # of the probabilities that give the expected counts
_CONFIDENCE = 0.15  # of a sentence's own probability in its worth
_LENGTH_PENALTY = 0.8  # of the length that divides its worth


@dataclass(frozen=True)
class Budget:
    """`limit` in all, where each sentence costs `costs` [sentences]: its words, or 1."""

    limit: int
    costs: np.ndarray


class _Draft:
    """A summary in the making. `open` marks the sentences that are neither taken nor refused."""

    def __init__(self, article: Article, budget: Budget, avoid_repeats: bool) -> None:
        self.chosen: list[int] = []
        self.left = budget.limit
        self.open = np.ones(len(article), dtype=bool)
        self._article, self._costs, self._avoid_repeats = article, budget.costs, avoid_repeats
        self._similar: list[int] = []
        self._wordings: set[bytes] = set()
        self._chosen_with_term: dict[int, list[set[int]]] = defaultdict(list)

    def offer(self, sentence: int, allow_similar: bool = False) -> bool:
        """Take the sentence, if it fits and repeats none that is taken."""
        if self._costs[sentence] > self.left:
            return False
        self.open[sentence] = False
        if self._avoid_repeats:
            tokens = self._article.tokens_of(sentence)
            wording = self._article.word[tokens].tobytes()
            terms = set(self._article.stem[tokens][self._article.is_content[tokens]].tolist())
            if wording in self._wordings:
                return False
            if not allow_similar and self._is_similar(terms):
                self._similar.append(sentence)
                return False
            self._wordings.add(wording)
            for term in terms:
                self._chosen_with_term[term].append(terms)
        self.chosen.append(sentence)
        self.left -= int(self._costs[sentence])
        return True

    def _is_similar(self, terms: set[int]) -> bool:
        # A sentence that has most of these terms has one of any few, so the rarest few lead to it.
        rarest = sorted(terms, key=self._article.spread.__getitem__)
        probes = rarest[: int((1 - _REPEATED_SHARE) * len(terms) + 1e-9) + 1]
        others = (other for term in probes for other in self._chosen_with_term[term][-50:])
        return any(
            len(terms & other) >= max(_REPEATED_SHARE * len(terms), len(other) / 2) for other in others
        )

    def offer_all(self, sentences: Iterable[int]) -> None:
        for sentence in sentences:
            self.offer(sentence)

    def finish(self) -> list[int]:
        """Similar sentences may fill the budget only when the article has no others."""
        if not self.open.any():
            for sentence in self._similar:
                self.offer(sentence, allow_similar=True)
        return sorted(self.chosen)


def _earlier_equals(keys: np.ndarray) -> np.ndarray:
    """For each key, how many equal ones stand before it."""
    order = np.argsort(keys, kind="stable")
    earlier = np.empty(len(keys), dtype=np.int64)
    earlier[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return earlier


def _turns(ranking: np.ndarray, groups: np.ndarray, taken: np.ndarray | None = None) -> np.ndarray:
    """Reorder so that no group has a second turn before each has had a first, counting those `taken`."""
    group = groups[ranking]
    turn = _earlier_equals(group)
    return ranking[np.argsort(turn if taken is None else turn + taken[group], kind="stable")]


def by_rank(
    article: Article,
    odds: np.ndarray,
    budget: Budget,
    groups: np.ndarray | None = None,
    avoid_repeats: bool = True,
) -> list[int]:
    """The most probable sentences that fit, in reading order. The earlier one wins a tie.

    With `groups` [sentences], numbered from 0, the groups take turns.
    """
    ranking = np.argsort(-odds, kind="stable")
    draft = _Draft(article, budget, avoid_repeats)
    draft.offer_all((ranking if groups is None else _turns(ranking, groups)).tolist())
    return draft.finish()


def by_coverage(
    article: Article, odds: np.ndarray, budget: Budget, groups: np.ndarray | None = None
) -> list[int]:
    """The sentences that hold the most of what a summary of `budget.limit` words is expected to say.

    The sentences' probabilities give each stem an expected count in such a summary. Taken as a Poisson
    mean, it tells how likely a first, second or later use of the stem is to be wanted. So a sentence
    loses worth as others cover its words, and each round takes the most worth for the length.
    """
    ranking = np.argsort(-odds, kind="stable")
    # Weak sentences must not get in just because they are short enough to fill a gap.
    fewest, most = np.searchsorted(np.cumsum(budget.costs[ranking]), np.multiply(_POOL, budget.limit)) + 1
    candidates = np.zeros(len(article), dtype=bool)
    candidates[ranking[: np.clip(len(article) // 2, fewest, most)]] = True

    log_probability = log_expit(odds) - log_expit(odds).max(initial=-np.inf)
    weight = np.exp(_FLATTENING * log_probability)[article.sentence]
    expected = np.bincount(article.stem, weight * budget.limit / weight.sum(), len(article.stems))
    merit = np.exp(_CONFIDENCE * log_probability) / np.maximum(budget.costs, 1) ** _LENGTH_PENALTY
    stem, repeat, use_of_token = _uses(article)
    covered = np.zeros(len(article.stems))

    draft = _Draft(article, budget, avoid_repeats=True)
    while len(fitting := np.flatnonzero(candidates & draft.open & (budget.costs <= draft.left))):
        wanted = gammainc(covered[stem] + repeat + 1, expected[stem])
        worth = (merit * article.count(wanted[use_of_token]))[fitting]
        best = fitting[np.argsort(-worth, kind="stable")]
        if groups is not None:
            best = _turns(best, groups, np.bincount(groups[draft.chosen], minlength=groups.max() + 1))
        round_ends = draft.left - budget.limit / _ROUNDS
        for sentence in best.tolist():
            if draft.offer(sentence):
                np.add.at(covered, article.stem[article.tokens_of(sentence)], 1)
                if draft.left <= round_ends:
                    break
    if draft.left > budget.limit / 2:
        draft.offer_all(ranking[draft.open[ranking]].tolist())
    return draft.finish()


def _uses(article: Article) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct uses (a stem, and how often its sentence has had it before), and each token's use."""
    width = max(len(article.stems), 1)
    repeat = _earlier_equals(article.sentence * width + article.stem)
    uses, use_of_token = np.unique(repeat * width + article.stem, return_inverse=True)
    return uses % width, uses // width, use_of_token
