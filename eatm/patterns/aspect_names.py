"""Short names for aspects, from the nouns that cover most of their sentences and few of the others'."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache

from eatm.english.clauses.letters import MODIFYING
from eatm.english.lexicon import LIGHT_VERBS, PLACING_VERBS, UNTELLING
from eatm.english.morphology import attested, event_nouns, gerund, stem
from eatm.english.value_grammar import VALUE
from eatm.patterns.labelled import LabelledDocument, LabelledSentence

_DOCUMENTS_READ = 1000
_UNTELLING_VERBS = LIGHT_VERBS | {"base"}
_ENGLISH_VERBS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"})  # other languages have other tags
_OPENING, _REST = "overview", "miscellaneous"
_MORE = "other details", "further details"
NAMES_OF_NO_SUBJECT = (_REST, *_MORE)
_MOSTLY = 0.6  # of an aspect's sentences
_TELLING = 0.18  # of an aspect's sentences, those that its name must cover
_ALSO_NOUN = 0.05  # of a word's uses as a verb
_CATEGORY = 0.3  # of the documents, those whose first sentence calls the entity so
_VERB_WORTH, _SECOND_NAME = 0.3, 0.35  # beside a noun's score, and the first name's


def name_aspects(aspects: Sequence[int], documents: Sequence[LabelledDocument]) -> list[str]:
    """Distinct names, such as "prize" or "degree and university"."""
    documents = documents[:: 1 + len(documents) // _DOCUMENTS_READ]
    sentences = [pair for document in documents for pair in enumerate(document.sentences())]
    tokens = [(position, token) for position, one in sentences for token in one.sentence.tokens]
    uses = Counter((token.lemma, token.pos) for _, token in tokens)
    nouns = {lemma for lemma, _ in uses if uses[lemma, "NOUN"] > _ALSO_NOUN * uses[lemma, "VERB"]}
    kinds = Counter(token.lemma for position, token in tokens if not position and token.dep == "attr")
    holders: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for number, (_, sentence) in enumerate(sentences):
        for key, spelling in _suggestions(sentence, nouns):
            if kinds[key] < _CATEGORY * len(documents):
                holders[sentence.aspect][key].add(number)
                spellings[key][spelling] += 1
    sizes = Counter(sentence.aspect for _, sentence in sentences)
    openings = Counter(sentence.aspect for position, sentence in sentences if not position)
    names: dict[int, str] = {}
    for aspect in sorted(aspects, key=lambda aspect: (-openings[aspect], -sizes[aspect])):
        own = holders[aspect]
        precisions = {key: len(own[key]) / (spellings[key].total() + 2) for key in own}
        worths = {
            key: precisions[key] ** 0.5 * (1 if key in nouns or key == "location" else _VERB_WORTH)
            for key in own
        }
        keys = _best_two(own, worths)
        words = " and ".join(spellings[key].most_common(1)[0][0] for key in keys)
        is_told = len(set().union(*(own[key] for key in keys))) >= _TELLING * sizes[aspect]
        heading = (
            _OPENING if openings[aspect] > _MOSTLY * sizes[aspect] else words if is_told and words else _REST
        )
        fresh = {
            key: one for key, one in own.items() if spellings[key].most_common(1)[0][0] not in names.values()
        }
        others = " and ".join(spellings[key].most_common(1)[0][0] for key in _best_two(fresh, worths))
        choices = (
            (heading, *_MORE)
            if heading == _REST
            else (heading, others if heading != _OPENING else f"{heading}: {others}")
        )
        names[aspect] = next(
            name for name in (*choices, f"{heading} {aspect}") if name and name not in names.values()
        )
    return [names[aspect] if sizes[aspect] else f"aspect {aspect}" for aspect in aspects]


def _best_two(holders: Mapping[str, set[int]], worths: Mapping[str, float]) -> list[str]:
    """The second counts mainly for the sentences that it adds."""
    first = max(sorted(holders), key=lambda key: len(holders[key]) * worths[key], default=None)
    if first is None:
        return []
    gains = {
        key: (len(own - holders[first]) + len(own) / 4) * worths[key]
        for key, own in holders.items()
        if stem(key) != stem(first)
    }
    second = max(sorted(gains), key=gains.__getitem__, default=None)
    return (
        [first, second]
        if second and gains[second] >= _SECOND_NAME * len(holders[first]) * worths[first]
        else [first]
    )


def _suggestions(sentence: LabelledSentence, nouns: Container[str]) -> Iterator[tuple[str, str]]:
    """Its nouns and verbs that documents share, with their spellings. A verb goes by its noun."""
    for token, role in zip(sentence.sentence.tokens, sentence.roles, strict=True):
        if role == "document" or len(word := token.word.lower()) < 3 or not word.isalpha():
            continue
        if (lemma := token.lemma.lower()) in PLACING_VERBS or (lemma, token.tag) == ("find", "VBN"):
            yield "location", "location"
        elif token.pos == "VERB" and lemma not in _UNTELLING_VERBS:
            noun = (
                (attested(event_nouns(lemma), nouns) or gerund(lemma))
                if token.tag in _ENGLISH_VERBS
                else lemma
            )
            yield noun, noun
        elif token.pos in ("NOUN", "PROPN") and token.dep not in MODIFYING:
            is_telling = lemma not in UNTELLING and not _is_unit(word)
            yield from [(lemma, word if token.word[1:].islower() else token.word)] * is_telling


@lru_cache(maxsize=2**14)
def _is_unit(word: str) -> bool:
    return VALUE.fullmatch(f"1 {word}") is not None
