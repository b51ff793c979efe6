"""Which words of a corpus's clauses are wording, and which are values.

The model comes first: what it gives to the document is a value wherever it stands. Among the words that
documents share, counts tell "a population of 300", which is wording, from "a Danish chemist", which is not.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from eatm.english import lexicon
from eatm.english.clauses.clause import CORE, ENT, LOOSE, WITHIN, Clause, Phrase, Word
from eatm.english.morphology import stem
from eatm.english.value_grammar import ADJECTIVE, DATE, NAME, NOUN, QUANTITY, RANK
from eatm.patterns.frames import topic_of
from eatm.patterns.labelled import LabelledDocument

Place = tuple[str | None, ...]  # what a phrase hangs on, and its marker

_SUBJECT: Place = ()
_DEFINITION: Place = (ENT, "be", CORE)
# A word's share of its place: with the first, it says nothing new there.
_DOMINANT, _LEADING, _PROMINENT = 0.75, 0.25, 0.08
_USUAL, _CONTRAST = 0.5, 0.25  # how often a word takes a dependent, and how much oftener than its rivals
_MODIFIED, _OWNED = "modified", "owned"


def shared_probabilities(documents: Iterable[LabelledDocument]) -> dict[str, float]:
    """For each lemma, the probability that the model gives it to an aspect or the background."""
    totals: Counter[str] = Counter()
    private: Counter[str] = Counter()
    for document in documents:
        for sentence, roles in zip(document.parsed.sentences(), document.roles, strict=True):
            lemmas = [token.lemma.lower() for token in sentence.tokens]
            totals.update(lemmas)
            private.update(lemma for lemma, role in zip(lemmas, roles, strict=True) if role == "document")
    return {lemma: 1 - private[lemma] / total for lemma, total in totals.items()}


def _place_of(clause: Clause, phrase: Phrase) -> Place:
    above = (stem(phrase.parent.head.text),) if phrase.parent else (topic_of(clause), clause.key)
    return *above, phrase.marker


class WordingCounts:
    def __init__(self, clauses: Sequence[Clause], shared: dict[str, float], least: int) -> None:
        """A word must stand `least` times in a place to be wording there."""
        self._shared, self._least = shared, least
        self._heads: dict[Place, Counter[str]] = defaultdict(Counter)
        self._dependents: dict[tuple[Place, str | None], Counter[str]] = defaultdict(Counter)
        self._compounds: dict[tuple[Place, str], Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._decided: dict[tuple[Place, str, bool], bool] = {}
        for clause in clauses:
            placed = [(_place_of(clause, one), one) for one in clause.phrases if one.head.kind != DATE]
            for place, phrase in [(_SUBJECT, clause.subject), *placed]:
                head, dependents = self._head(phrase), set(_dependents(clause, phrase))
                self._heads[place][head] += 1
                self._dependents[place, head].update(dependents)
                self._dependents[place, None].update(dependents)
                keys = tuple(stem(word.text) for word in self._nearest(phrase))
                self._compounds[place, head].update(keys[first:] for first in range(len(keys)))

    def is_shared(self, lemma: str) -> bool:
        return self._shared.get(lemma.lower(), 1) >= 0.5

    def of_subject(self, phrase: Phrase) -> list[Word]:
        """A part's noun with the modifiers that recur with it, or nothing if the noun is a value."""
        head = self._head(phrase)
        return [*self._compound(_SUBJECT, head, phrase, 0), phrase.head] if head else []

    def of_phrase(self, clause: Clause, phrase: Phrase) -> list[Word]:
        """Its last words that are wording: a head with its compound, or the nouns that introduce a value."""
        place, head = _place_of(clause, phrase), self._head(phrase)
        is_attribute = phrase.marker == "with" or (clause.key == "have" and phrase.marker == CORE)
        if phrase.head.kind in (NAME, QUANTITY):
            share = 0 if is_attribute or phrase.head.kind == QUANTITY else _LEADING
            words = self._compound(place, head, phrase, share)
            return words if words and words[-1].kind == NOUN else []
        if not head or self._heads[place][head] < self._least:
            return []
        if (key := (place, head, is_attribute)) not in self._decided:
            self._decided[key] = self._is_wording(*key)
        if not (self._decided[key] or (place == _DEFINITION and phrase.article == "the")):
            return []
        words = self._compound(place, head, phrase, 0 if is_attribute else _USUAL)
        if is_attribute and not any(one.parent is phrase for one in clause.phrases):
            # With nothing after it, its value stands before it: "a high customer rating".
            words = words[-1:] if words and words[-1].kind != ADJECTIVE and len(phrase.words) > 2 else []
        return [*words, phrase.head]

    def _could_be_wording(self, word: Word) -> bool:
        """The model masks rare names, so an abbreviation such as "ISBN" is left to the counts."""
        if not word.text.replace("-", "").replace(".", "").isalpha():
            return False
        if word.text[1:].isupper() or word.text[-1].isupper():
            return True
        return word.kind in (NOUN, ADJECTIVE, NAME) and self.is_shared(word.token.lemma)

    def _head(self, phrase: Phrase) -> str:
        head = phrase.head
        return stem(head.text) if head.kind in (NOUN, ADJECTIVE) and self._could_be_wording(head) else ""

    def _nearest(self, phrase: Phrase) -> list[Word]:
        """The last two modifiers, which may make a compound with the head."""
        words: list[Word] = []
        for word in phrase.words[-2:-4:-1]:
            if not self._could_be_wording(word) or word.text in lexicon.VAGUE:
                break
            words.insert(0, word)
        return words

    def _compound(self, place: Place, head: str, phrase: Phrase, share: float) -> list[Word]:
        """The most of the nearest words that stand there in that `share` of the head's phrases."""
        words, counts = self._nearest(phrase), self._compounds[place, head]
        keys = tuple(stem(word.text) for word in words)
        enough = max(self._least, share * self._heads[place][head])
        return next((words[at:] for at in range(len(keys)) if counts[keys[at:]] >= enough), [])

    def _is_wording(self, place: Place, head: str, is_attribute: bool) -> bool:
        """It is where it fills its place, or where it tells what will depend on it."""
        count, total = self._heads[place][head], self._heads[place].total()
        own, anyones = self._dependents[place, head], self._dependents[place, None]
        usual = {dependent for dependent, times in own.items() if times >= _USUAL * count}
        markers = usual - {_MODIFIED, _OWNED, NOUN}

        def is_telling(marker: str) -> bool:
            return (
                marker == "of"
                or own[marker] / count - (anyones[marker] - own[marker]) / (total - count + 1) >= _CONTRAST
            )

        if place == _DEFINITION:
            # "A comedy film" has a slot for its genre where most are films, and few are comedies.
            commonest = max(self._compounds[place, head].values(), default=0)
            has_genres = count >= _USUAL * total and NOUN in usual and commonest < _USUAL * count
            return has_genres or QUANTITY in usual or any(map(is_telling, markers - {"in", RANK}))
        if count >= _DOMINANT * total or QUANTITY in usual or (is_attribute and usual):
            return True
        if place[-1] == CORE and (_OWNED in usual or count >= _LEADING * total):
            return bool(markers - {NAME})  # "made her debut for"
        is_complement = "of" in usual and place[1:] == ("be", CORE)
        return is_complement or (count >= _PROMINENT * total and any(map(is_telling, markers)))


def _dependents(clause: Clause, phrase: Phrase) -> Iterator[str]:
    """The kinds of its modifiers, and the markers of the phrases that complete it."""
    for word in phrase.words[:-1]:
        yield _MODIFIED
        if word.kind in (QUANTITY, NAME, RANK, NOUN, ADJECTIVE):
            yield NOUN if word.kind == ADJECTIVE else word.kind
    if phrase.is_entitys:
        yield _OWNED
    for other in clause.phrases:
        is_own = other.parent is phrase or (phrase.marker == CORE and other.parent is None)
        if is_own and other.marker not in (CORE, WITHIN, LOOSE) and other.head.kind != DATE:
            yield other.marker
