"""From words to phrases and verb groups, with the small words between them left as they are."""

import re
from collections.abc import Sequence
from dataclasses import replace

from eatm.english import lexicon
from eatm.english.clauses.clause import Phrase, Word
from eatm.english.clauses.letters import (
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
    SUBORDINATOR,
    VERB,
)
from eatm.english.clauses.verb_groups import Chunk, VerbGroup, read_verb
from eatm.english.morphology import is_past
from eatm.english.value_grammar import (
    ADJECTIVE,
    DATE,
    DEMONYM,
    DIRECTION,
    ENTITY,
    NAME,
    NOMINAL,
    NOUN,
    QUANTITY,
    RANK,
)
from eatm.text.parse import Token

_MODIFIERS, _JOINING = ADJECTIVE + DEMONYM + RANK, COMMA + CONJUNCTION
_OPENS_PHRASE = NOMINAL + ARTICLE + POSSESSIVE + PRONOUN
_HEAD_RELATIONS = frozenset({"pobj", "dobj", "attr", "dative", "oprd", "conj", "appos", "nsubj", "nsubjpass"})
_IDIOMS = lexicon.PREPOSITION_OPENERS | lexicon.NOTHINGS | lexicon.SUPPOSING | {"as", "not", "that", ";"}
_ABBREVIATION = re.compile(r"[A-Z][a-z]?\.?(?:[A-Z][a-z]?\.?){1,3}")
_END = Word(".", "", 0, 0, Token("", 0, 0, "", "", "", 0, "", ""), 0)


def read_chunks(sentence: Sequence[Word]) -> list[Chunk]:
    words, chunks, at = [*sentence, _END, _END, _END], list[Chunk](), 0
    while (word := words[at]) is not _END:
        if word.text in _IDIOMS and (past := _read_idiom(words, at, chunks)):
            at = past
            continue
        if word.kind in (NOUN, VERB) and chunks and (kind := _kind_in_list(word, words[at + 1], chunks)):
            words[at] = word = replace(word, kind=kind)
        elif word.kind == ADVERB and at and words[at - 1].kind == QUANTITY and word.text in lexicon.DISTANT:
            words[at] = word = replace(word, kind=ADJECTIVE)  # "2 km away", like "2 km long"
        if word.kind in _OPENS_PHRASE or (word.text == "no" and words[at + 1].kind in NOMINAL):
            at = _read_phrase(words, at, chunks)
        elif word.kind in (VERB, AUXILIARY):
            at = read_verb(words, at, chunks)
        else:
            chunks += [word] if word.kind != ADVERB or word.text in lexicon.MOODS else []
            at += 1
    return chunks


def _read_idiom(words: list[Word], at: int, chunks: list[Chunk]) -> int:
    """Small words that together do the work of one, or of none. Returns where they end, or else 0."""
    word, following = words[at], words[at + 1]
    if word.text in lexicon.PREPOSITION_OPENERS and following.kind == PREPOSITION:
        chunks.append(replace(word, kind=PREPOSITION))
        return at + 1
    if word.text == "as" and following.text == "well":
        chunks.append(replace(word, kind=CONJUNCTION, text="and"))
        return at + 2 + (words[at + 2].text == "as")
    if word.text in lexicon.NOTHINGS and following.text in ("but", "other", "except"):
        return at + 2 + (following.text == "other")
    if word.text == "not" and following.text in ("only", "just", "merely"):
        return at + 2
    if word.text in lexicon.SUPPOSING and (following.text == "that" or not at):
        chunks.append(replace(word, kind=SUBORDINATOR, text="if"))
        return at + 1 + (following.text == "that")
    if word.text == ";" and not any(one.kind in (VERB, AUXILIARY) for one in words[at:]):
        chunks.append(replace(word, kind=COMMA))
        return at + 1
    if word.kind == RELATIVE and word.token.tag == "DT":
        words[at] = replace(word, kind=ARTICLE)
        return _read_phrase(words, at, chunks)
    return 0


def _kind_in_list(word: Word, following: Word, chunks: list[Chunk]) -> str:
    """What a mistagged word is after a verb in the present: "builds and repairs", "serves smoked eel"."""
    last = chunks[-1]
    is_joined = isinstance(last, Word) and last.kind in _JOINING
    if not (is_joined or (word.kind == VERB and isinstance(last, VerbGroup))):
        return ""
    verb = next((one for one in reversed(chunks) if isinstance(one, VerbGroup)), None)
    if not verb or verb.auxiliary or verb.word.kind != VERB or verb.word.token.tag not in ("VBZ", "VBP"):
        return ""
    if word.kind == VERB and word.token.tag == "VB" and verb.word.token.tag == "VBZ" and is_joined:
        return NOUN
    if word.kind == VERB:
        return ADJECTIVE if following.kind == NOUN and is_past(word.text) else ""
    is_next = chunks[-2] is verb and following.kind in _OPENS_PHRASE + _JOINING + PREPOSITION
    has_object = getattr(last, "kind", "") == CONJUNCTION and following.kind in (NOUN, ARTICLE)
    return VERB if word.token.tag == "NNS" and (is_next or has_object) else ""


def _read_phrase(words: list[Word], at: int, chunks: list[Chunk]) -> int:
    """Add the phrase that begins there to the chunks, and return where it ends."""
    phrase, start = Phrase([]), at
    while (word := words[at]).kind == ARTICLE or word.text in ("no", "neither"):
        phrase.article, at = "a" if word.text == "an" else word.text, at + 1
        phrase.is_denied |= word.text in ("no", "neither")
    if word.kind == POSSESSIVE or (word.kind == ENTITY and word.token.tag == "PRP$"):
        phrase.owner, at = [word], at + 1
    elif word.token.tag in ("PRP", "EX"):
        chunks.append(Phrase([word]))
        return at + 1
    own = phrase.words
    while True:
        word, following = words[at], words[at + 1]
        if word.kind in NOMINAL:
            if own and _divides(own[-1], word, following):
                break
        elif word.kind == GENITIVE and own:
            at += 1
            if following.kind not in NOMINAL:  # "Wendy's"
                own[-1] = replace(own[-1], end=word.end) if own[-1].kind == NAME else own[-1]
                break
            if not (
                len(own) > 1 and own[-1].kind == NAME and own[-2].text.startswith("name")
            ):  # "the name Voss's sedge"
                phrase.owner, own = [*phrase.owner, *own], []
            continue
        elif word.text == "and" and own and _is_second_title(own[-1], following, words[at + 2]):
            pass
        elif word.kind == PREPOSITION or not _is_inside(
            word, following, own, bool(phrase.article or phrase.owner)
        ):
            break
        own.append(replace(word, kind=ADJECTIVE) if word.kind == VERB else word)
        at += 1
    while own and own[-1].kind not in NOMINAL:
        own.pop()
        at -= 1
    if len(own) > 2 and own[-1].kind in _MODIFIERS and own[1].kind in _JOINING and not phrase.article:
        own, at = own[:1], at - len(own) + 1  # with no noun to come, they are a list: "Greek and Welsh"
    if not own:  # "this", or a possessive that stands alone
        phrase.article, own = "", [replace(words[max(start, at - 1)], kind=PRONOUN)]
    elif (
        own[-1].kind == ADJECTIVE
        and phrase.article
        and (phrase.article == "a" or words[at].kind in (VERB, AUXILIARY))
    ):
        own[-1] = replace(own[-1], kind=NOUN)
    elif (
        (phrase.article == "a" or phrase.owner or own[0].kind == QUANTITY)
        and _ABBREVIATION.fullmatch(own[-1].text)
        and own[-1].kind == NAME
    ):
        own[-1] = replace(own[-1], kind=NOUN)  # "her PhD"
    phrase.words, phrase.is_denied = own, phrase.is_denied or own[-1].text in lexicon.NOTHINGS
    if len(own) > 1 and (entity := next((one for one in own if one.kind == ENTITY), None)):
        own.remove(entity)
        if own[-1].kind == NOUN and (own[-1].start < entity.start or phrase.article):
            phrase.names = Phrase([entity])  # "the coffee shop ENT"
        else:
            phrase.owner = [entity]
    chunks.append(phrase)
    return max(at, start + 1)


def _is_second_title(last: Word, following: Word, name: Word) -> bool:
    """As in "singer and guitarist Ida Voss"."""
    return (
        last.token.tag == "NN"
        and following.token.tag in ("NN", "JJ", "VB")
        and name.token.ner.endswith("PERSON")
    )


def _is_inside(word: Word, following: Word, own: list[Word], is_determined: bool) -> bool:
    """Whether a verb or a small word belongs among a phrase's modifiers."""
    if (
        word.kind == VERB
        and word.token.tag == "VBG"
        and following.kind == NOUN
        and own
        and own[-1].kind == NAME
    ):
        return is_determined and own[-1].token.dep != "pobj"  # "a Lind Prize winning novel"
    if own and own[-1].kind not in _MODIFIERS + ADVERB + _JOINING:  # "a rock and roll band"
        is_paired = word.kind == CONJUNCTION and following.kind == own[-1].kind == NOUN
        return is_paired and is_determined and own[-1].token.dep == "nmod"
    if word.kind == VERB:  # "a retired general"
        return is_determined and following.kind in NOMINAL and word.token.tag in ("VBN", "VBG", "VBD")
    if word.kind in (ADVERB, NEGATION):
        return following.kind in _MODIFIERS + VERB + NOUN * (word.text in lexicon.UNDOING) and (
            is_determined or bool(own)
        )
    return bool(own) and word.kind in _JOINING and following.kind in _MODIFIERS + ADVERB * is_determined


def _divides(last: Word, word: Word, following: Word) -> bool:
    """Whether a new phrase begins with `word`."""
    if word.token.tag in ("PRP", "PRP$") or (last.kind, word.kind) == (DATE, QUANTITY):
        return True
    if last.kind in _MODIFIERS or last.kind not in NOMINAL:
        return word.kind == DATE and last.kind == ADJECTIVE and following.kind not in NOMINAL
    if word.kind == ADJECTIVE and following.kind == PREPOSITION:
        return True  # "a plant native to"
    if word.kind == DIRECTION:
        return last.kind not in (QUANTITY, DIRECTION) and following.kind not in NOMINAL
    is_subject = word.token.dep.startswith("nsubj") and not last.token.dep.startswith("nsubj")
    if last.token.dep not in _HEAD_RELATIONS:
        return is_subject and last.kind != NOUN and word.kind == ENTITY
    if last.kind == NOUN and word.kind in (NAME, ENTITY, QUANTITY):
        return is_subject or (word.kind == QUANTITY and (following.kind in NOMINAL or bool(word.qualifier)))
    if last.kind == NAME and word.kind in (NOUN, ADJECTIVE):
        return is_subject or (
            word.token.dep in ("dobj", "oprd", "npadvmod", "acomp", "attr") and word.token.head < last.index
        )
    return last.kind != NOUN or word.kind != NOUN
