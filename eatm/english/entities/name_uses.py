"""Where a sentence uses one of the entity's names, whole or shortened, to refer to it."""

from collections.abc import Iterator, Sequence, Set

from eatm.english.entities.names import SUFFIXES, Names, name_words, past_suffix, stands_alone, with_kind
from eatm.english.entities.syntax import SUBJECTS, Syntax
from eatm.text.parse import Mention

_FORMS_OF_ADDRESS = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "dame", "lord"})
_NAMING_NOUNS = frozenset({"name", "word", "term", "title"})
_NAMING_VERBS = frozenset({"mean", "translate", "derive", "refer", "pronounce", "spell"})


def introduction(names: Names, sentence: Syntax) -> Mention | None:
    """Where a text that does not open with the name brings it in: "a pub called X", "the book, X, is"."""
    for first, end in sentence.find(names.full):
        is_name = not (sentence.tokens[first].word.islower() and sentence.has_capitals)
        if is_name and not sentence.is_name_word(end) and sentence.word(end) != "-":
            return with_kind(sentence, (first, end))
    return None


def name_mentions(names: Names, sentence: Syntax, is_person: bool) -> Iterator[Mention]:
    """Full names and shortened ones. They may overlap."""
    spans = []
    for first, end in sentence.find(names.full):
        if sentence.words[first] == '"' == sentence.words[end - 1] and end - first > 2:
            spans.append((first + 1, end - 1))
        elif not (sentence.tokens[first].word.islower() and sentence.has_capitals) or (
            names.is_common_noun and (sentence.word(first - 1) == "the" or end - first > 1)
        ):
            spans.append((first, past_suffix(sentence, end)))
    is_named = bool(spans)
    for first, end in _name_runs(names.words, sentence):
        if (first, end) in spans or (sentence.word(end) == "of" and sentence.is_name_word(end + 1)):
            continue
        words = name_words(" ".join(sentence.words[first:end]))
        if is_person:
            is_short = any(_shortens_person(words, own) for own in names.parts)
        else:
            # Beside the whole name, a piece of it is a namesake: "Kesh is served by Kesh Airport".
            is_topic = not is_named and sentence.tokens[end - 1].dep in (*SUBJECTS, "poss")
            is_short = not names.shared.issuperset(words) and _shortens_thing(names, words, is_topic)
        if words and is_short:
            spans.append((first, end))
    for span in spans:
        if stands_alone(sentence, span) and _refers(sentence, span):
            yield sentence.with_article(span)


def _name_runs(anchors: Set[str], sentence: Syntax) -> Iterator[Mention]:
    """The unbroken runs of capitalized words that hold one of `anchors`."""
    end = 0
    for index in sentence.places(anchors):
        if index < end or (sentence.has_capitals and not sentence.tokens[index].word[:1].isupper()):
            continue
        first, end = index, index + 1
        while sentence.is_name_word(before := first - 1 - (sentence.word(first - 1) == "-")):
            first = before
        while sentence.is_name_word(after := end + (sentence.word(end) == "-")) or (
            sentence.word(after) in anchors and sentence.tokens[after].pos in ("NOUN", "PROPN")
        ):
            end = after + 1
        yield first, end


def _shortens_person(words: Sequence[str], own: Sequence[str]) -> bool:
    """The surname, with nobody else's given name before it, or else the given name alone."""
    own = own[: own.index("of")] if "of" in own[1:] else own
    surname = next((word for word in reversed(own) if word not in SUFFIXES), "")
    if surname not in words[-1:]:
        return tuple(words) == tuple(own[: len(words)])
    return all(word in own or word in _FORMS_OF_ADDRESS or len(word) == 1 for word in words)


def _shortens_thing(names: Names, words: Sequence[str], is_topic: bool) -> bool:
    """Some of its name's words. Often they name a namesake, unless they stand where a topic does."""
    for own in names.parts:
        is_abbreviated = len(words) == len(own) > 1 and all(map(_abbreviates, words, own))
        keeps_ends = not names.opening and len(words) > 1 and (words[0], words[-1]) == (own[0], own[-1])
        if is_abbreviated or ((is_topic or keeps_ends) and set(words) <= set(own)):
            return True
    return False


def _abbreviates(short: str, word: str) -> bool:
    letters = iter(word)
    return short[:1] == word[:1] and all(letter in letters for letter in short)


def _refers(sentence: Syntax, span: Mention) -> bool:
    """The name is used, and not spoken of or given to something."""
    token = sentence.tokens[sentence.head(span)]
    before = span[0] - 1 - (sentence.word(span[0] - 1) == '"')
    before -= sentence.word(before) == "the"
    if sentence.word(before) in _NAMING_NOUNS or token.dep in ("oprd", "attr", "appos"):
        return False
    if sentence.word(before) in ("as", "after", "for") and sentence.word(before - 1) in ("known", "named"):
        return False
    if token.dep in SUBJECTS and (verb := sentence.tokens[token.head].lemma) == "be":
        return _NAMING_NOUNS.isdisjoint(sentence.words[i] for i in sentence.dependents(token.head, ("attr",)))
    return token.dep not in SUBJECTS or verb not in _NAMING_VERBS
