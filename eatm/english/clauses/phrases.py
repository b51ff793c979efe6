"""From words to phrases and verb groups, with the small words between them left as they are."""

from dataclasses import dataclass, replace

from eatm.english import lexicon
from eatm.english.clauses.clause import ASSERTED, CONDITIONAL, DENIED, Phrase, Word
from eatm.english.clauses.words import (
    ADVERB,
    ARTICLE,
    AUXILIARY,
    COMMA,
    CONJUNCTION,
    GENITIVE,
    NEGATION,
    POSSESSIVE,
    PREPOSITION,
    PRONOUN,
    RELATIVE,
    STOP,
    SUBORDINATOR,
    VERB,
)
from eatm.english.morphology import is_past
from eatm.english.values import ADJECTIVE, DATE, DEMONYM, DIRECTION, ENTITY, NAME, NOUN, QUANTITY, RANK
from eatm.text.parse import Token

_NOMINAL = "EDQRNTGWnj"
_MODIFIERS = ADJECTIVE + DEMONYM + RANK
_OPENS_PHRASE = _NOMINAL + ARTICLE + POSSESSIVE + PRONOUN
_HEAD_RELATIONS = frozenset({"pobj", "dobj", "attr", "dative", "oprd", "conj", "appos", "nsubj", "nsubjpass"})
_END = Word(".", "", 0, 0, Token("", 0, 0, "", "", "", 0, "", ""), 0)


@dataclass(slots=True, eq=False)
class VerbGroup:
    """A verb with its auxiliaries, joined by spaces."""

    word: Word
    auxiliary: str
    is_passive: bool
    status: str

    @property
    def is_finite(self) -> bool:
        if self.auxiliary:
            return not self.auxiliary.startswith(("be", "having"))
        return self.word.token.tag in ("VBD", "VBZ", "VBP")


Chunk = Phrase | VerbGroup | Word


def read_chunks(words: list[Word]) -> list[Chunk]:
    words = [*words, _END, _END, _END]
    chunks: list[Chunk] = []
    at = 0
    while (word := words[at]) is not _END:
        kind, following = word.kind, words[at + 1]
        if following.kind == PREPOSITION and word.text in lexicon.PREPOSITION_OPENERS:
            chunks.append(replace(word, kind=PREPOSITION))
        elif word.text == "as" and following.text == "well":
            chunks.append(replace(word, kind=CONJUNCTION, text="and"))
            at += 1 + (words[at + 2].text == "as")
        elif word.text in lexicon.NOTHINGS and following.text in ("but", "other", "except"):
            at += 1 + (following.text == "other")
        elif word.text == "not" and following.text in ("only", "just", "merely"):
            at += 1
        elif word.text in ("provided", "providing", "assuming") and (following.text == "that" or not at):
            chunks.append(replace(word, kind=SUBORDINATOR))
            at += following.text == "that"
        elif kind == NOUN and _is_second_verb(word, following, chunks):
            words[at] = replace(word, kind=VERB)
            continue
        elif kind in _OPENS_PHRASE or (word.text == "no" and following.kind in _NOMINAL):
            at = _read_phrase(words, at, chunks)
            continue
        elif kind == VERB and following.kind == NOUN and _is_listed_modifier(word, chunks):
            words[at] = replace(word, kind=ADJECTIVE)
            continue
        elif kind in (VERB, AUXILIARY):
            at = _read_verb(words, at, chunks)
            continue
        elif (
            kind == STOP and word.text == ";" and not any(one.kind in (VERB, AUXILIARY) for one in words[at:])
        ):
            chunks.append(replace(word, kind=COMMA))
        elif kind == RELATIVE and word.token.tag == "DT":
            words[at] = replace(word, kind=ARTICLE)
            continue
        elif kind != ADVERB or word.text in lexicon.MOODS:
            chunks.append(word)
        at += 1
    return chunks


def _read_phrase(words: list[Word], at: int, chunks: list[Chunk]) -> int:
    phrase, start = Phrase([]), at
    own = phrase.words
    while (word := words[at]).kind in (ARTICLE, NEGATION):
        phrase.article, at = "a" if word.text == "an" else word.text, at + 1
        phrase.is_denied |= word.text in ("no", "neither")
    if word.kind == POSSESSIVE or (word.kind == ENTITY and word.token.tag == "PRP$"):
        phrase.owner, at = [word], at + 1
    elif word.token.tag in ("PRP", "EX"):
        chunks.append(Phrase([word]))
        return at + 1
    while True:
        word, following = words[at], words[at + 1]
        kind = word.kind
        if kind in _NOMINAL:
            if own and _divides(own[-1], word, following):
                break
            own.append(word)
        elif kind == GENITIVE and own:
            if following.kind not in _NOMINAL:
                own[-1] = replace(own[-1], end=word.end) if own[-1].kind == NAME else own[-1]
                at += 1
                break
            phrase.owner, phrase.words = [*phrase.owner, *own], []
            own = phrase.words
        elif kind == VERB and following.kind in _NOMINAL and _is_modifying_verb(word, phrase):
            own.append(replace(word, kind=ADJECTIVE))
        elif own and own[-1].kind not in _MODIFIERS + ADVERB + COMMA + CONJUNCTION:
            if (
                kind != CONJUNCTION
                or own[-1].token.dep != "nmod"
                or not (phrase.article or phrase.owner)
                or not following.kind == own[-1].kind == NOUN
            ):
                break
            own.append(word)  # "a rock and roll band"
        elif kind in (ADVERB, NEGATION) and following.kind in _MODIFIERS + VERB and (own or at > start):
            own.append(word)
        elif own and kind in (COMMA, CONJUNCTION) and following.kind in _MODIFIERS:
            own.append(word)
        else:
            break
        at += 1
    while own and own[-1].kind not in _NOMINAL:
        own.pop()
        at -= 1
    if not own:  # "this", or a possessive that stands alone
        phrase.article = ""
        own.append(replace(words[max(start, at - 1)], kind=PRONOUN))
    phrase.is_denied |= own[-1].text in lexicon.NOTHINGS
    if len(own) > 1 and (entity := next((one for one in own if one.kind == ENTITY), None)):
        own.remove(entity)
        if own[-1].kind == NOUN and (own[-1].start < entity.start or phrase.article):
            phrase.names = Phrase([entity])  # "the coffee shop ENT"
        else:
            phrase.owner = [entity]
    chunks.append(phrase)
    return max(at, start + 1)


def _is_second_verb(word: Word, following: Word, chunks: list[Chunk]) -> bool:
    """The tagger takes that of "builds and repairs boats" for a noun."""
    is_joined = (
        len(chunks) > 1
        and isinstance(chunks[-2], VerbGroup)
        and getattr(chunks[-1], "kind", "") in ("c", ",")
    )
    return is_joined and word.text.endswith("s") and following.kind in _OPENS_PHRASE + "c,p"


def _is_listed_modifier(word: Word, chunks: list[Chunk]) -> bool:
    """In "serves oysters, smoked eel and crab", a past tense would not go with the present."""
    verb = next((one for one in reversed(chunks) if isinstance(one, VerbGroup)), None)
    if not verb or verb.auxiliary or verb.word.token.tag not in ("VBZ", "VBP") or not is_past(word.text):
        return False
    return verb.word.kind == VERB and (
        chunks[-1] is verb or isinstance(chunks[-1], Word) and chunks[-1].kind in (COMMA, CONJUNCTION)
    )


def _is_modifying_verb(word: Word, phrase: Phrase) -> bool:
    """As in "a retired general"."""
    is_open = phrase.words[-1].kind in _MODIFIERS + ADVERB if phrase.words else phrase.article or phrase.owner
    return bool(is_open) and word.token.tag in ("VBN", "VBG", "VBD") and bool(phrase.article or phrase.owner)


def _divides(last: Word, word: Word, following: Word) -> bool:
    """Whether a new phrase begins with `word`."""
    if word.token.tag in ("PRP", "PRP$"):
        return True
    if last.kind in _MODIFIERS or last.kind not in _NOMINAL:
        return word.kind == DATE and last.kind == ADJECTIVE and following.kind not in _NOMINAL
    if word.kind == ADJECTIVE and following.kind == PREPOSITION:
        return True  # "a plant native to"
    if word.kind == DIRECTION:
        return last.kind != QUANTITY and following.kind not in _NOMINAL
    if last.token.dep not in _HEAD_RELATIONS:
        return last.kind != NOUN and word.token.dep.startswith("nsubj") and word.kind == ENTITY
    if last.kind == NOUN and word.kind in (NAME, ENTITY, QUANTITY):
        is_measure = word.kind == QUANTITY and (following.kind in _NOMINAL or bool(word.qualifier))
        return is_measure or word.token.dep.startswith("nsubj") and not last.token.dep.startswith("nsubj")
    return last.kind != NOUN or word.kind != NOUN


def _read_verb(words: list[Word], at: int, chunks: list[Chunk]) -> int:
    verb, auxiliaries, status, past = words[at], list[str](), ASSERTED, at + 1
    at += 1
    while verb.kind == AUXILIARY or verb.text in ("get", "gets", "got"):
        word = words[at]
        if word.kind == NEGATION and word.text != "no" or words[at + 1].text == "longer":
            is_additive = words[at + 1].text in ("only", "just")
            status, past = status if is_additive else DENIED, at + 1 + is_additive
        elif word.kind == ADVERB or (word.kind == RANK and words[at + 1].kind == VERB):
            status = lexicon.MOODS.get(word.text, status) if words[at + 1].kind in "vx" else status
        elif word.kind in (VERB, AUXILIARY) or _is_participle(verb, word, words[at + 1]):
            auxiliaries.append(verb.text)
            verb, past = word, at + 1
        elif not auxiliaries and (inverted := _inverted(words, at, verb, chunks)):
            at, status = inverted[0] - 1, inverted[1] or status
        else:
            break
        at += 1
    for auxiliary in auxiliaries:
        status = lexicon.MOODS.get(auxiliary, status)
    last = auxiliaries[-1] if auxiliaries else ""
    is_passive = (last in lexicon.BE or last.startswith("g")) and not verb.text.endswith("ing")
    if words[past].text in lexicon.PARTICLES and (
        words[past].token.tag == "RP" or words[past + 1].kind == "p"
    ):
        verb, past = replace(verb, text=f"{verb.text} {words[past].text}"), past + 1
    chunks.append(VerbGroup(verb, " ".join(auxiliaries), is_passive, status))
    return past


def _is_participle(auxiliary: Word, word: Word, following: Word) -> bool:
    """The tagger takes "is married to" for an adjective."""
    is_tagged = word.kind == ADJECTIVE and auxiliary.text in lexicon.BE and "-" not in word.text
    return is_tagged and is_past(word.text) and following.kind == PREPOSITION


def _inverted(words: list[Word], at: int, auxiliary: Word, chunks: list[Chunk]) -> tuple[int, str] | None:
    """Put the subject of "had he moved" before its verb. Returns where the verb goes on, and any doubt."""
    if words[at].kind not in (ENTITY, PRONOUN) or words[at + 1].kind not in (
        VERB,
        AUXILIARY,
        ADVERB,
        NEGATION,
    ):
        return None
    if chunks and isinstance(chunks[-1], Phrase) and chunks[-1].head.token.dep.startswith("nsubj"):
        return None
    chunks.append(Phrase([words[at]]))
    is_fronted = len(chunks) > 1 and (
        isinstance(chunks[-2], Phrase) or getattr(chunks[-2], "kind", "") == "!"
    )
    return at + 1, CONDITIONAL if auxiliary.text in ("had", "should", "were") and not is_fronted else ""
