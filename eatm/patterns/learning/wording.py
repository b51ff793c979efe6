"""Which words of a corpus's clauses are wording, and which are values.

The model's role probabilities come first: what it gives to the document is a value wherever it stands. Among
the words that documents share, counts tell "a population of 300" from "a Danish chemist".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from eatm.english import lexicon
from eatm.english.clauses.clause import CORE, ENT, WITHIN, Clause, Phrase, Word
from eatm.english.morphology import stem
from eatm.english.values import ADJECTIVE, DATE, NAME, NOUN, QUANTITY, RANK
from eatm.patterns.frames import topic_of
from eatm.patterns.labelled import LabelledDocument

Place = tuple[str | None, ...]  # what a phrase hangs on, and its marker

_DOMINANT = 0.75  # a word with this share of its place says nothing new there
_PROMINENT = 0.08
_USUAL, _CONTRAST = 0.5, 0.25  # how often a word takes a dependent, and how much oftener than its rivals
_MODIFIED, _OWNED = "modified", "owned"
_DEFINITION = (ENT, "be", CORE)


def shared_probabilities(documents: Iterable[LabelledDocument]) -> dict[str, float]:
    """For each lemma, the probability that the model gives it to an aspect or the background."""
    counts: Counter[tuple[str, bool]] = Counter()
    for document in documents:
        for sentence, roles in zip(document.parsed.sentences(), document.roles, strict=True):
            counts.update(
                zip([token.lemma for token in sentence.tokens], [r != "document" for r in roles], strict=True)
            )
    folded: Counter[tuple[str, bool]] = Counter()
    for (lemma, is_shared), count in counts.items():
        folded[lemma.lower(), is_shared] += count
    return {lemma: folded[lemma, True] / (folded[lemma, True] + folded[lemma, False]) for lemma, _ in folded}


def place_of(clause: Clause, phrase: Phrase) -> Place:
    parent = phrase.parent
    above = (stem(parent.head.text),) if parent else (topic_of(clause), clause.key)
    return *above, phrase.marker


class Wordings:
    def __init__(self, clauses: Sequence[Clause], shared: dict[str, float], least: int) -> None:
        """A word must stand `least` times in a place to be wording there."""
        self._shared, self._least = shared, least
        self._heads: dict[Place, Counter[str]] = defaultdict(Counter)
        self._dependents: dict[tuple[Place, str | None], Counter[str]] = defaultdict(Counter)
        self._modifiers: Counter[tuple[Place, str, tuple[str, ...]]] = Counter()
        self._decided: dict[tuple[Place, str], bool] = {}
        for clause in clauses:
            for place, phrase in self._places(clause):
                head = self._head(phrase)
                self._heads[place][head] += 1
                dependents = set(_dependents(clause, phrase))
                self._dependents[place, head].update(dependents)
                self._dependents[place, None].update(dependents)
                keys = tuple(stem(word.text) for word in self._nearest(phrase))
                self._modifiers.update((place, head, keys[first:]) for first in range(len(keys)))

    def _places(self, clause: Clause) -> Iterator[tuple[Place, Phrase]]:
        yield (), clause.subject
        yield from ((place_of(clause, one), one) for one in clause.phrases if one.head.kind != DATE)

    def is_shared(self, lemma: str) -> bool:
        return self._shared.get(lemma.lower(), 1) >= 0.5

    def _could_be_wording(self, word: Word) -> bool:
        is_common = word.kind in (NOUN, ADJECTIVE) or (word.kind == NAME and " " not in word.text)
        return (
            is_common
            and word.text.replace("-", "").replace(".", "").isalpha()
            and self.is_shared(word.token.lemma)
        )

    def _head(self, phrase: Phrase) -> str:
        """A name is wording only where it is used as a common noun: "her PhD"."""
        is_proper = phrase.head.kind == NAME and phrase.article != "a" and not phrase.is_entitys
        return stem(phrase.head.text) if self._could_be_wording(phrase.head) and not is_proper else ""

    def _nearest(self, phrase: Phrase) -> list[Word]:
        """The last modifiers, which may make a compound with the head."""
        words: list[Word] = []
        for word in phrase.words[-2:-4:-1]:
            if not self._could_be_wording(word) or word.text in lexicon.VAGUE:
                break
            words.insert(0, word)
        return words

    def of_subject(self, phrase: Phrase) -> list[Word]:
        """A part's noun with the modifiers that recur with it, or nothing if the noun is a value."""
        head = self._head(phrase)
        return [*self._compound((), head, phrase, 0), phrase.head] if head else []

    def of_phrase(self, clause: Clause, phrase: Phrase) -> list[Word]:
        """Its last words that are wording: a head with its compound, or the nouns that introduce a value."""
        place, head = place_of(clause, phrase), self._head(phrase)
        is_attribute = phrase.marker == "with" or (clause.key == "have" and phrase.marker == CORE)
        if phrase.head.kind in (NAME, QUANTITY) and not head:
            words = self._compound(
                place, head, phrase, 0 if is_attribute or phrase.head.kind == QUANTITY else 0.3
            )
            return words if words and words[-1].kind == NOUN else []
        if not head or self._heads[place][head] < self._least:
            return []
        if (place, head) not in self._decided:
            self._decided[place, head] = self._is_wording(place, head, is_attribute)
        is_defining = clause.key == "be" and phrase.marker == CORE and clause.subject.is_entity
        if not (self._decided[place, head] or (is_defining and phrase.article == "the")):
            return []
        words = self._compound(place, head, phrase, 0 if is_attribute else _USUAL)
        if is_attribute and not any(one.parent is phrase for one in clause.phrases):
            words = words[-1:] if words and words[-1].kind != ADJECTIVE and len(phrase.words) > 2 else []
        return [*words, phrase.head]

    def _compound(self, place: Place, head: str, phrase: Phrase, share: float) -> list[Word]:
        words = self._nearest(phrase)
        keys = tuple(stem(word.text) for word in words)
        enough = max(self._least, share * self._heads[place][head])
        return next(
            (words[at:] for at in range(len(keys)) if self._modifiers[place, head, keys[at:]] >= enough), []
        )

    def _is_wording(self, place: Place, head: str, is_attribute: bool) -> bool:
        count, total = self._heads[place][head], self._heads[place].total()
        own, all_ = self._dependents[place, head], self._dependents[place, None]
        if place == _DEFINITION:
            # "A comedy film" has a slot for its genre where most are films, and few are comedies.
            kinds = [
                times
                for (*at, keys), times in self._modifiers.items()
                if at == [place, head] and len(keys) == 1
            ]
            if (
                count >= _USUAL * total
                and own[NOUN] >= _USUAL * count
                and max(kinds, default=0) < _USUAL * count
            ):
                return True
        elif count >= _DOMINANT * total:
            return True
        usual = [marker for marker, times in own.items() if times >= _USUAL * count]
        if is_attribute:
            return bool(usual)
        if QUANTITY in usual or ("of" in usual and place[1:] == ("be", CORE)):
            return True
        if count < _PROMINENT * total and place[1:] != ("be", CORE):
            return False
        if place[-1] == CORE and place != _DEFINITION and (_OWNED in usual or count >= _USUAL / 2 * total):
            return any(marker not in (_MODIFIED, NOUN, NAME) for marker in usual)  # "made her debut for"
        rivals = total - count + 1
        return any(
            marker == "of" or own[marker] / count - (all_[marker] - own[marker]) / rivals >= _CONTRAST
            for marker in usual
            if marker not in (_MODIFIED, _OWNED, NOUN)
            and (marker not in ("in", RANK) or place[1:] != ("be", CORE))
        )


def _dependents(clause: Clause, phrase: Phrase) -> Iterator[str]:
    """The markers of the phrases that complete it, and the kinds of its modifiers."""
    for word in phrase.words[:-1]:
        yield _MODIFIED
        if word.kind in (QUANTITY, NAME, RANK, NOUN, ADJECTIVE):
            yield NOUN if word.kind == ADJECTIVE else word.kind
    yield from [_OWNED] * phrase.is_entitys
    for other in clause.phrases:
        is_own = other.parent is phrase or (phrase.marker == CORE and other.parent is None)
        if is_own and other.marker not in (CORE, WITHIN, "+") and other.head.kind != DATE:
            yield other.marker
