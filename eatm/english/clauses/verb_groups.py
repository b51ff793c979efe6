"""A verb with its auxiliaries: its voice, and whether they deny it or put it in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from eatm.english import lexicon
from eatm.english.clauses.clause import ASSERTED, CONDITIONAL, DENIED, Phrase, Word
from eatm.english.clauses.letters import ADVERB, AUXILIARY, NEGATION, PREPOSITION, PRONOUN, VERB
from eatm.english.morphology import is_past
from eatm.english.value_grammar import ADJECTIVE, ENTITY, RANK

_VERBAL = (VERB, AUXILIARY)


@dataclass(slots=True, eq=False)
class VerbGroup:
    """`auxiliary` has them all, joined by spaces."""

    word: Word
    auxiliary: str
    is_passive: bool
    status: str

    @property
    def is_finite(self) -> bool:
        if self.auxiliary:
            return not self.auxiliary.startswith(("be", "having"))
        return self.word.token.tag in ("VBD", "VBZ", "VBP") or self.word.token.tag[:1] == "N"


Chunk = Phrase | VerbGroup | Word


def read_verb(words: Sequence[Word], at: int, chunks: list[Chunk]) -> int:
    """Add the group that begins there to the chunks, and return where it ends."""
    verb, auxiliaries, status, past = words[at], list[str](), ASSERTED, at + 1
    while verb.kind == AUXILIARY or verb.text in ("get", "gets", "got"):
        at += 1
        word, following = words[at], words[at + 1]
        if word.kind == NEGATION and (word.text != "no" or following.text == "longer"):
            is_additive = following.text in ("only", "just")
            status, past = status if is_additive else DENIED, at + 1 + is_additive
        elif word.kind == ADVERB or (word.kind == RANK and following.kind == VERB):
            status = lexicon.MOODS.get(word.text, status) if following.kind in _VERBAL else status
        elif word.kind in _VERBAL or _is_participle(verb, word, following):
            is_guess = verb.text == "may" and word.text in ("have", "be")  # while "may cause" is a fact
            status = CONDITIONAL if is_guess else lexicon.MOODS.get(verb.text, status)
            auxiliaries.append(verb.text)
            verb, past = word, at + 1
        elif not auxiliaries and _is_inverted(word, following, chunks):
            status, past = _status_of_inversion(verb, chunks), at + 1
            chunks.append(Phrase([word]))
        else:
            break
    last = auxiliaries[-1] if auxiliaries else ""
    is_passive = (
        (last in lexicon.BE or last.startswith("g"))
        and verb.kind != AUXILIARY
        and not verb.text.endswith("ing")
    )
    particle = words[past]
    if particle.text in lexicon.PARTICLES and (
        particle.token.tag == "RP" or words[past + 1].kind == PREPOSITION
    ):
        verb, past = replace(verb, text=f"{verb.text} {particle.text}"), past + 1
    chunks.append(VerbGroup(verb, " ".join(auxiliaries), is_passive, status))
    return past


def _is_participle(auxiliary: Word, word: Word, following: Word) -> bool:
    """The tagger takes "is married to" for an adjective."""
    is_tagged = word.kind == ADJECTIVE and auxiliary.text in lexicon.BE and "-" not in word.text
    return is_tagged and is_past(word.text) and following.kind == PREPOSITION


def _is_inverted(word: Word, following: Word, chunks: Sequence[Chunk]) -> bool:
    """Whether the subject stands after the auxiliary: "had he moved", "at no time did she serve"."""
    if word.kind not in (ENTITY, PRONOUN) or following.kind not in (*_VERBAL, ADVERB, NEGATION):
        return False
    return not (chunks and isinstance(chunks[-1], Phrase) and chunks[-1].head.token.dep.startswith("nsubj"))


def _status_of_inversion(auxiliary: Word, chunks: Sequence[Chunk]) -> str:
    fronted = chunks[-1] if chunks else None
    if isinstance(fronted, Phrase):
        return DENIED if fronted.is_denied else ASSERTED
    if isinstance(fronted, Word) and fronted.kind == NEGATION:
        return DENIED
    return CONDITIONAL if auxiliary.text in ("had", "should", "were") else ASSERTED
