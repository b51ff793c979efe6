"""From scored sentences to a summary of a given length."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import gammainc, log_expit

from summarizer.article import NONE, Article, earlier_equals

_REPEATED_SHARE = 0.8  # of a sentence's terms, which also make up half of one chosen sentence
_ROUNDS = 50  # a long summary takes several sentences a round, which keeps the time linear
_POOL = (3, 20)  # summaries' worth of words, between which the better half of an article competes
_WORDS_PER_SENTENCE = 33  # of a person's summary, for a budget of sentences
_SENTENCE_LENGTH_PENALTY = 0.65  # as `Weighing.length_penalty`, where words cost nothing


@dataclass(frozen=True)
class Weighing:
    """Exponents, chosen by cross-validation.

    Attributes:
        flattening: of the probabilities that give the expected counts.
        confidence: of a sentence's own probability in its worth.
        length_penalty: of the length that divides its worth.
    """

    flattening: float = 0.5
    confidence: float = 0.15
    length_penalty: float = 0.8


@dataclass(frozen=True)
class Budget:
    """`limit` in all, where each sentence costs `costs` [sentences]: its words, or 1."""

    limit: int
    costs: np.ndarray
    counts_words: bool = True


@dataclass(frozen=True)
class Ties:
    """Each sentence comes only with the earlier one that it `needs` [sentences], unless that is NONE.

    The summary starts with the `opener`, if there is one.
    """

    needs: np.ndarray
    opener: int = NONE


class _Draft:
    """A summary in the making. `open` marks the sentences that are neither taken nor refused."""

    def __init__(self, article: Article, budget: Budget, avoid_repeats: bool, ties: Ties | None) -> None:
        self.chosen: list[int] = []
        self.left = budget.limit
        self.open = np.ones(len(article), dtype=bool)
        self._article, self._costs, self._avoid_repeats = article, budget.costs, avoid_repeats
        self._is_taken = np.zeros(len(article) + 1, dtype=bool)
        self._is_taken[NONE] = True
        self._needs = ties.needs if ties else np.full(len(article), NONE)
        self._similar: list[int] = []
        self._wordings: set[bytes] = set()
        self._chosen_with_term: dict[int, list[set[int]]] = defaultdict(list)
        if ties and ties.opener != NONE:
            self.open[: ties.opener] = False
            self._take(ties.opener)

    def with_needed(self, amounts: np.ndarray) -> np.ndarray:
        """[sentences] each one's amount, plus those of the sentences that it would bring with it."""
        totals, further = amounts.copy(), self._needs.copy()
        while len(leaning := np.flatnonzero(~self._is_taken[further])):  # each pass doubles the reach
            totals[leaning] += totals[further[leaning]]
            further[leaning] = further[further[leaning]]
        return totals

    def offer(self, sentence: int, allow_similar: bool = False) -> bool:
        """Take the sentence and those that it needs, if they fit and it repeats none that is taken."""
        bundle, cost = [sentence], self._costs[sentence]
        while cost <= self.left and not self._is_taken[needed := int(self._needs[bundle[-1]])]:
            bundle.append(needed)
            cost += self._costs[needed]
        if cost > self.left or not (self.open[sentence] or allow_similar):
            return False
        self.open[sentence] = False
        if not self.open[bundle[1:]].all():
            return False
        if self._avoid_repeats:
            wording, terms = self._content(sentence)
            if wording in self._wordings:
                return False
            if not allow_similar and self._is_similar(terms):
                self._similar.append(sentence)
                return False
        for member in bundle:
            self._take(member)
        return True

    def _content(self, sentence: int) -> tuple[bytes, set[int]]:
        article, tokens = self._article, self._article.tokens_of(sentence)
        return article.word[tokens].tobytes(), set(article.stem[tokens][article.is_content[tokens]].tolist())

    def _take(self, sentence: int) -> None:
        self.chosen.append(sentence)
        self.left -= int(self._costs[sentence])
        self.open[sentence], self._is_taken[sentence] = False, True
        if self._avoid_repeats:
            wording, terms = self._content(sentence)
            self._wordings.add(wording)
            for term in terms:
                self._chosen_with_term[term].append(terms)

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


def _turns(ranking: np.ndarray, groups: np.ndarray | None, chosen: list[int]) -> np.ndarray:
    """Reorder so that no group has a second turn before each has had a first, counting those `chosen`."""
    if groups is None:
        return ranking
    group, taken = groups[ranking], np.bincount(groups[chosen], minlength=groups.max() + 1)
    return ranking[np.argsort(earlier_equals(group) + taken[group], kind="stable")]


def by_rank(
    article: Article,
    odds: np.ndarray,
    budget: Budget,
    groups: np.ndarray | None = None,
    avoid_repeats: bool = True,
    ties: Ties | None = None,
) -> list[int]:
    """The most probable sentences that fit, in reading order. The earlier one wins a tie.

    With `groups` [sentences], numbered from 0, the groups take turns.
    """
    ranking = np.argsort(-odds, kind="stable")
    draft = _Draft(article, budget, avoid_repeats, ties)
    draft.offer_all(_turns(ranking, groups, draft.chosen).tolist())
    return draft.finish()


def by_coverage(
    article: Article,
    odds: np.ndarray,
    budget: Budget,
    groups: np.ndarray | None = None,
    ties: Ties | None = None,
    weighing: Weighing = Weighing(),
) -> list[int]:
    """The sentences that hold the most of what a summary of that length is expected to say.

    The sentences' probabilities give each stem an expected count in such a summary. Taken as a Poisson
    mean, it tells how likely a first, second or later use of the stem is to be wanted. So a sentence
    loses worth as others cover its words, and each round takes the most worth for the length.
    """
    ranking = np.argsort(-odds, kind="stable")
    # Weak sentences must not get in just because they are short enough to fill a gap.
    fewest, most = np.searchsorted(np.cumsum(budget.costs[ranking]), np.multiply(_POOL, budget.limit)) + 1
    candidates = np.zeros(len(article), dtype=bool)
    candidates[ranking[: np.clip(len(article) // 2, fewest, most)]] = True

    words = budget.limit * (1 if budget.counts_words else _WORDS_PER_SENTENCE)
    log_probability = log_expit(odds) - log_expit(odds).max(initial=-np.inf)
    weight = np.exp(weighing.flattening * log_probability)[article.sentence]
    expected = np.bincount(article.stem, weight * words / weight.sum(), len(article.stems))
    merit = np.exp(weighing.confidence * log_probability)
    stem, repeat, use_of_token = article.uses

    draft = _Draft(article, budget, True, ties)
    covered, counted = np.zeros(len(article.stems)), 0
    wanted = gammainc(repeat + 1, expected[stem])
    while True:
        costs = draft.with_needed(budget.costs)
        if not len(fitting := np.flatnonzero(candidates & draft.open & (costs <= draft.left))):
            break
        before = covered.copy()
        for sentence in draft.chosen[counted:]:
            np.add.at(covered, article.stem[article.tokens_of(sentence)], 1)
        counted, stale = len(draft.chosen), np.flatnonzero((covered != before)[stem])
        wanted[stale] = gammainc(covered[stem[stale]] + repeat[stale] + 1, expected[stem[stale]])
        worth = draft.with_needed(merit * article.count(wanted[use_of_token]))
        if budget.counts_words:
            worth /= np.maximum(costs, 1) ** weighing.length_penalty
        else:
            worth /= costs * (draft.with_needed(article.lengths) / costs).clip(1) ** _SENTENCE_LENGTH_PENALTY
        round_ends = draft.left - budget.limit / _ROUNDS
        for sentence in _turns(
            fitting[np.argsort(-worth[fitting], kind="stable")], groups, draft.chosen
        ).tolist():
            if draft.offer(sentence) and draft.left <= round_ends:
                break
    if draft.left > budget.limit / 2 or not budget.counts_words:
        draft.offer_all(ranking[draft.open[ranking]].tolist())
    return draft.finish()
