"""A small tree for each clause of a sentence, with whom it is about and whether it is asserted.

tokens -> letters, proper_names, words -> phrases, verb_groups -> attachment and predication, over a reader
-> restating. Brackets go to asides.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from eatm.english.clauses.asides import aside_clauses
from eatm.english.clauses.attachment import place_phrase
from eatm.english.clauses.clause import ASKED, LOOSE, Clause, Phrase, Word
from eatm.english.clauses.letters import PREPOSITION
from eatm.english.clauses.phrases import read_chunks
from eatm.english.clauses.predication import begin_clause
from eatm.english.clauses.reader import Reader
from eatm.english.clauses.restating import paired_off, restated
from eatm.english.clauses.verb_groups import Chunk
from eatm.english.clauses.words import read_words
from eatm.english.value_grammar import NOUN
from eatm.text.markup import laid_out
from eatm.text.parse import Mention, Sentence, Token

__all__ = ["Analysis", "analyse"]

_PERSONAL = frozenset({"he", "she", "his", "her", "He", "She", "His", "Her"})
_MOST_FRAGMENTS = 4


class Analysis(NamedTuple):
    """One of a document's `sentences`, or several where one is cut in pieces, as by an older parse."""

    sentences: range
    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    chunks: Sequence[Chunk]
    clauses: Sequence[Clause]
    words: Sequence[Word]


def analyse(
    text: str, sentences: Sequence[Sentence], mentions: Sequence[Sequence[Mention]]
) -> list[Analysis]:
    """`mentions` has those of each sentence."""
    pairs = zip(sentences, mentions, strict=True)
    is_personal = any(sentence.tokens[first].word in _PERSONAL for sentence, own in pairs for first, _ in own)
    found, past = [], 0
    while (first := past) < len(sentences):
        tokens, own, past = sentences[first].tokens, mentions[first], first + 1
        while past < min(len(sentences), first + _MOST_FRAGMENTS) and _goes_on(
            text, tokens, sentences[past].tokens
        ):
            shift = len(tokens)
            tokens += tuple(token._replace(head=token.head + shift) for token in sentences[past].tokens)
            own = [*own, *((start + shift, end + shift) for start, end in mentions[past])]
            past += 1
        words = read_words(text, tokens, own)
        chunks = read_chunks(words)
        clauses = _clauses(chunks)
        if any(word.aside for word in words):
            clauses += aside_clauses(text, words, is_personal)
            clauses += (one for chunk in chunks if isinstance(chunk, Phrase) for one in _bracketed(chunk))
        if words and words[-1].text == "?":
            clauses = [replace(clause, status=ASKED) for clause in clauses]
        if tokens and "respectively" in text[tokens[0].start : tokens[-1].end]:
            clauses = paired_off(clauses)
        found.append(Analysis(range(first, past), tokens, own, chunks, restated(clauses), words))
    return found


def _goes_on(text: str, tokens: Sequence[Token], following: Sequence[Token]) -> bool:
    if not tokens or not following or "\n" in laid_out(text)[tokens[-1].end : following[0].start]:
        return False
    last, first = tokens[-1].word, following[0].word
    if last == ".":
        return first in (")", ",", ";")
    return last in (";", "(", ",", ":") or (last not in ("!", "?", '"') and not first[0].isupper())


def _clauses(chunks: Sequence[Chunk], host: Phrase | None = None) -> list[Clause]:
    """`host` is the phrase before the brackets that hold these chunks."""
    reader = Reader(chunks, host)
    for reader.at, chunk in enumerate(chunks):
        if isinstance(chunk, Word):
            reader.links.append(chunk)
            reader.kinds += chunk.kind
            continue
        _note_lost_value(reader, reader.kinds[:2] in ("p,", "pp", "pc"))
        if isinstance(chunk, Phrase):
            place_phrase(reader, chunk)
            reader.last = chunk
        else:
            begin_clause(reader, chunk)
            reader.last = None
        reader.links, reader.kinds = [], ""
    _note_lost_value(reader, reader.kinds[:1] == PREPOSITION)
    for clause in reader.clauses:
        if clause.completes:
            _complete(clause, *clause.completes)
    return [clause for clause in reader.clauses if clause.subjects]


def _note_lost_value(reader: Reader, is_dangling: bool) -> None:
    """Where markup has dropped a value, "a height of" is none."""
    if is_dangling and reader.last and reader.links[0].text == "of":
        reader.last.is_denied = True


def _complete(gerund: Clause, clause: Clause, marker: str) -> None:
    """A gerund's clause is also a phrase of the one before it: "known for bridging the gap"."""
    own = [*gerund.phrases[:1], *(one for one in gerund.phrases if one.parent and one.marker != LOOSE)]
    if gerund.word and own and own[0].head.start > gerund.word.start:
        deed = replace(
            own[-1].head, kind=NOUN, text=f"{gerund.verb} {own[0].head.text}", start=gerund.word.start
        )
        clause.phrases.append(Phrase([deed], marker=marker))
        clause.is_cut = False


def _bracketed(phrase: Phrase) -> list[Clause]:
    """As in "the museum (designed by Ida Voss)"."""
    aside = phrase.head.aside
    is_clause = any(word.token.tag == "VBN" and word.text != "born" for word in aside[:2])
    return _clauses(read_chunks(aside), phrase) if is_clause else []
