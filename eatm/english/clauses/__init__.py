"""A small tree for each clause of a sentence, with whom it is about and whether it is asserted.

tokens -> words -> phrases -> assembly -> restating, and lifespans for the brackets after a name.
"""

from collections.abc import Sequence
from typing import NamedTuple

from eatm.english.clauses.assembly import Assembler
from eatm.english.clauses.clause import Clause, Phrase
from eatm.english.clauses.lifespans import lifespan_clauses
from eatm.english.clauses.phrases import Chunk, read_chunks
from eatm.english.clauses.restating import about_the_entity, paired_off
from eatm.english.clauses.words import VERB, read_words
from eatm.text.parse import Mention, Sentence, Token

__all__ = ["Analysis", "analyse"]

_PERSONAL = frozenset({"he", "she", "his", "her", "He", "She", "His", "Her"})
_MOST_FRAGMENTS = 4


class Analysis(NamedTuple):
    """One of a document's `sentences`, or several where the parser has cut one in pieces."""

    sentences: range
    tokens: Sequence[Token]
    mentions: Sequence[Mention]
    chunks: Sequence[Chunk]
    clauses: Sequence[Clause]


def analyse(
    text: str, sentences: Sequence[Sentence], mentions: Sequence[Sequence[Mention]]
) -> list[Analysis]:
    """`mentions` has those of each sentence."""
    is_personal = any(
        sentence.tokens[first].word in _PERSONAL
        for sentence, own in zip(sentences, mentions, strict=True)
        for first, _ in own
    )
    found, past = [], 0
    while (first := past) < len(sentences):
        tokens, own, past = sentences[first].tokens, mentions[first], first + 1
        while past < min(len(sentences), first + _MOST_FRAGMENTS) and _is_cut(tokens, sentences[past].tokens):
            shift = len(tokens)
            tokens += tuple(token._replace(head=token.head + shift) for token in sentences[past].tokens)
            own = [*own, *((start + shift, end + shift) for start, end in mentions[past])]
            past += 1
        words = read_words(text, tokens, own)
        chunks = read_chunks(words)
        clauses = [*lifespan_clauses(text, words, is_personal), *_clauses(text, tokens, chunks)]
        found.append(Analysis(range(first, past), tokens, own, chunks, clauses))
    return found


def _is_cut(tokens: Sequence[Token], following: Sequence[Token]) -> bool:
    if not tokens or not following:
        return False
    if tokens[-1].word == ".":
        return following[0].word in (")", ",", ";")
    return tokens[-1].word not in '!?"' and not following[0].word[0].isupper() or tokens[-1].word in ";(,:"


def _clauses(text: str, tokens: Sequence[Token], chunks: Sequence[Chunk]) -> list[Clause]:
    clauses = Assembler(tokens, chunks).run()
    for phrase in chunks:
        if isinstance(phrase, Phrase) and (aside := phrase.words[-1].aside):
            if any(
                word.kind == VERB and word.token.tag == "VBN" and word.text != "born" for word in aside[:2]
            ):
                clauses += Assembler(tokens, read_chunks(list(aside)), host=phrase).run()
    if tokens and "respectively" in text[tokens[0].start : tokens[-1].end]:
        clauses = paired_off(clauses)
    return list(about_the_entity(clauses))
