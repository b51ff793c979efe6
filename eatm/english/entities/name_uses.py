"""Where a sentence uses one of the entity's names, whole or shortened, to refer to it."""

from collections.abc import Iterator, Sequence, Set

from eatm.english.entities.names import SUFFIXES, Names, name_words, past_suffix, stands_alone
from eatm.english.entities.syntax import SUBJECTS, Syntax
from eatm.text.parse import Mention

_FORMS_OF_ADDRESS = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "dame", "lord"})
_NAMING_NOUNS = frozenset({"name", "word", "term", "title"})
_NAMING_VERBS = frozenset({"mean", "translate", "derive", "refer", "pronounce", "spell"})


def name_mentions(names: Names, sentence: Syntax, is_person: bool) -> Iterator[Mention]:
    """Full names and shortened ones. They may overlap."""
    spans = []
    for first, end in sentence.find(names.full):
        if sentence.words[first] == '"' == sentence.words[end - 1] and end - first > 2:
            spans.append((first + 1, end - 1))
        elif not sentence.tokens[first].word.islower() or (
            names.is_common_noun and (sentence.word(first - 1) == "the" or end - first > 1)
        ):
            spans.append((first, past_suffix(sentence, end)))
    for first, end in _name_runs(names.words, sentence):
        if (first, end) in spans or (sentence.word(end) == "of" and sentence.is_name_word(end + 1)):
            continue
        words = name_words(" ".join(sentence.words[first:end]))
        if is_person:
            is_short = any(_shortens_person(words, own) for own in names.parts)
        else:
            is_short = _shortens_thing(names, words, sentence.tokens[end - 1].dep)
        if words and is_short:
            spans.append((first, end))
    for span in spans:
        if stands_alone(sentence, span) and _refers(sentence, span):
            yield sentence.with_article(span)


def _name_runs(anchors: Set[str], sentence: Syntax) -> Iterator[Mention]:
    """The unbroken runs of capitalized words that hold one of `anchors`."""
    end = 0
    for index in sentence.places(anchors):
        if index < end or not sentence.tokens[index].word[:1].isupper():
            continue
        first, end = index, index + 1
        while sentence.is_name_word(before := first - 1 - (sentence.word(first - 1) == "-")):
            first = before
        while sentence.is_name_word(after := end + (sentence.word(end) == "-")):
            end = after + 1
        yield first, end


def _shortens_person(words: Sequence[str], own: Sequence[str]) -> bool:
    """The surname, with nobody else's given name before it, or else the given name alone."""
    own = own[: own.index("of")] if "of" in own[1:] else own
    surname = next((word for word in reversed(own) if word not in SUFFIXES), "")
    if surname not in words[-1:]:
        return tuple(words) == tuple(own[: len(words)])
    return all(word in own or word in _FORMS_OF_ADDRESS or len(word) == 1 for word in words)


def _shortens_thing(names: Names, words: Sequence[str], relation: str) -> bool:
    """Some of its name's words. Often they name a namesake, unless they stand where a topic does."""
    if names.shared.issuperset(words):
        return False
    for own in names.parts:
        if len(words) == len(own) > 1 and all(map(_abbreviates, words, own)):
            return True
        is_topic = relation in SUBJECTS or relation == "poss"
        if is_topic and set(words) <= set(own):
            return True
    return False


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return short[:1] == word[:1] and all(letter in letters for letter in short)


def _refers(sentence: Syntax, span: Mention) -> bool:
    """The name is used, and not spoken of or given to something."""
    index = sentence.head(span)
    token = sentence.tokens[index]
    governor = sentence.tokens[token.head]
    before = span[0] - 1 - (sentence.word(span[0] - 1) == '"')
    if sentence.word(before) in _NAMING_NOUNS or token.dep in ("oprd", "attr", "appos"):
        return False
    if sentence.word(before) in ("as", "after", "for") and sentence.word(before - 1) in ("known", "named"):
        return False
    if token.dep in SUBJECTS:
        predicates = (sentence.words[i] for i in sentence.dependents(token.head, ("attr",)))
        return governor.lemma not in _NAMING_VERBS and _NAMING_NOUNS.isdisjoint(predicates)
    return True
