"""Short names for aspects: the topic or the noun that best tells an aspect's sentences from the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eatm.patterns.clauses.topics import OPENING, TOPIC_OF_WORD, UNTELLING
from eatm.patterns.labelled import LabelledDocument, LabelledSentence
from eatm.patterns.template import Aspect

_DOCUMENTS_READ = 400
_TOPICS = frozenset([OPENING, *TOPIC_OF_WORD.values()])
_NOUN_WORTH = 0.7  # beside the 1 of a topic
_OPENING_WORD_WORTH = 0.2  # a first sentence is an overview, whatever it mentions
_SECOND_NAME = 0.85  # of the first's score


class _Claim(NamedTuple):
    score: float
    aspect: int
    name: str
    topic: str  # the name itself, or the topic that it falls under


def name_aspects(aspects: Sequence[Aspect], documents: Sequence[LabelledDocument]) -> list[str]:
    """Distinct names, such as "education" or "birth and family". A name goes to its strongest claim."""
    claims = sorted(_claims(documents[:: 1 + len(documents) // _DOCUMENTS_READ]), reverse=True)
    first: dict[int, _Claim] = {}
    taken: set[str] = set()
    for claim in claims:
        if claim.aspect not in first and claim.name not in taken:
            first[claim.aspect] = claim
            taken.add(claim.name)
    names = {aspect: claim.name for aspect, claim in first.items()}
    for score, aspect, name, topic in claims:
        own = first.get(aspect)
        if own is None or names[aspect] != own.name or name in taken or score < _SECOND_NAME * own.score:
            continue
        if OPENING != own.topic != topic and (name in _TOPICS) == (own.name in _TOPICS):
            names[aspect] = f"{own.name} and {name}"
            taken.add(name)
    return [names.get(aspect.id, f"aspect {aspect.id}") for aspect in aspects]


def _claims(documents: Sequence[LabelledDocument]) -> Iterator[_Claim]:
    """A score is the share of an aspect's sentences that suggest a name, lowered if others do too."""
    sizes: Counter[int] = Counter()
    counts: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    defining: Counter[str] = Counter()
    for document in documents:
        for position, sentence in enumerate(document.sentences()):
            sizes[sentence.aspect] += 1
            for key, spelling in dict(_suggestions(sentence)).items():
                counts[key][sentence.aspect] += 1 if position else _OPENING_WORD_WORTH
                spellings[key][spelling] += 1
            if not position:
                counts[OPENING][sentence.aspect] += 1
                defining.update({token.lemma for token in sentence.sentence.tokens if token.dep == "attr"})
    category = {noun for noun, count in defining.items() if 2 * count > len(documents)}
    for key in counts.keys() - (category - _TOPICS):
        name, worth = (key, 1) if key in _TOPICS else (spellings[key].most_common(1)[0][0], _NOUN_WORTH)
        total = sum(counts[key].values()) + 2  # which holds back what is rare
        for aspect, count in counts[key].items():
            score = worth * count / sizes[aspect] * (count / total) ** 0.5
            yield _Claim(score, aspect, name, TOPIC_OF_WORD.get(key, key))


def _suggestions(sentence: LabelledSentence) -> Iterator[tuple[str, str]]:
    """Its words' topics, and the nouns among its aspect words, each with its spelling."""
    for token, role in zip(sentence.sentence.tokens, sentence.roles, strict=True):
        if role in ("entity", "stop"):
            continue
        lemma, word = token.lemma.lower(), token.word.lower()
        if topic := TOPIC_OF_WORD.get(lemma) or TOPIC_OF_WORD.get(word):
            yield topic, topic
        is_noun = token.pos == "NOUN" or (token.tag == "NNP" and token.dep != "compound")
        if (
            is_noun
            and role == "aspect"
            and word.isalpha()
            and len(word) > 2
            and UNTELLING.isdisjoint((lemma, word))
        ):
            yield lemma, word
