"""Short names for aspects, from the words that cover most of their sentences and few of the others'."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from eatm.english.lexicon import LIGHT_VERBS, UNTELLING
from eatm.english.morphology import event_nouns
from eatm.patterns.labelled import LabelledDocument, LabelledSentence

_DOCUMENTS_READ = 1000
_OPENING = "overview"  # a description's first sentence, whatever it mentions
_VERB_WORTH = 0.7  # beside a noun's
_NEXT_NAME = 0.3  # of the first name's score
_MOST_NAMES, _COVERED = 3, 0.6


def name_aspects(aspects: Sequence[int], documents: Sequence[LabelledDocument]) -> list[str]:
    """Distinct names, such as "prize" or "degree and university"."""
    sentences = [
        (position, sentence)
        for document in documents[:: 1 + len(documents) // _DOCUMENTS_READ]
        for position, sentence in enumerate(document.sentences())
    ]
    nouns = Counter(t.lemma for _, one in sentences for t in one.sentence.tokens if t.pos == "NOUN")
    holders: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for number, (position, sentence) in enumerate(sentences):
        for key, spelling in [*_suggestions(sentence, nouns), *[(_OPENING, _OPENING)] * (not position)]:
            holders[sentence.aspect][key].add(number)
            spellings[key][spelling] += 1
    totals = Counter({key: sum(len(own.get(key, ())) for own in holders.values()) for key in spellings})
    sizes = Counter(sentence.aspect for _, sentence in sentences)
    names: dict[int, str] = {}
    for aspect in sorted(aspects, key=lambda aspect: -sizes[aspect]):
        worth = {key: 1 if key in nouns or key == _OPENING else _VERB_WORTH for key in holders[aspect]}
        scores = {key: worth[key] * len(own) / (totals[key] + 2) for key, own in holders[aspect].items()}
        keys = _covering(holders[aspect], scores, sizes[aspect])
        words = [spellings[key].most_common(1)[0][0] for key in keys]
        if _OPENING in keys[:2] and len(holders[aspect][_OPENING]) > _COVERED * sizes[aspect]:
            words = (
                [_OPENING]
                if _OPENING not in names.values()
                else [*(w for w in words if w != _OPENING)][:2] + [_OPENING]
            )
        name = " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
        names[aspect] = name if name and name not in names.values() else f"{name or 'aspect'} {aspect}"
    return [names[aspect] for aspect in aspects]


def _covering(holders: dict[str, set[int]], precisions: dict[str, float], size: int) -> list[str]:
    """Greedily, by the sentences that a word adds, weighed by how much it is this aspect's own."""
    chosen: dict[str, float] = {}
    covered: set[int] = set()
    while len(chosen) < _MOST_NAMES and holders.keys() - chosen.keys():
        gains = {
            key: (len(own - covered) + len(own) / 4) * precisions[key] ** 0.5
            for key, own in holders.items()
            if key not in chosen and (key != _OPENING or len(own) > _COVERED * size)
        }
        best = max(sorted(gains), key=gains.__getitem__, default=None)
        if best is None or gains[best] < _NEXT_NAME * max(chosen.values(), default=0):
            break
        chosen[best] = gains[best]
        covered |= holders[best]
        if len(covered) > _COVERED * size and len(chosen) > 1:
            break
    return list(chosen)


def _suggestions(sentence: LabelledSentence, nouns: Counter[str]) -> Iterator[tuple[str, str]]:
    """Its aspect words that are nouns or verbs, with their spellings. A verb goes by its noun if there is one."""
    for token, role in zip(sentence.sentence.tokens, sentence.roles, strict=True):
        lemma, word = token.lemma.lower(), token.word.lower()
        if role != "aspect" or len(word) < 3 or not word.isalpha() or lemma in UNTELLING:
            continue
        if token.pos == "VERB" and lemma not in LIGHT_VERBS:
            derived = event_nouns(lemma)
            noun = next((one for one in derived if one in nouns or len(derived) == 1), None)
            yield (noun, noun) if noun else (lemma, word)
        elif token.pos == "NOUN" or (token.pos == "PROPN" and token.dep != "compound"):
            yield lemma, word if token.word[1:].islower() else token.word
