"""From words to chunks: noun phrases, verb groups, prepositions, and what lies between them."""

from typing import NamedTuple

from eatm.templates.clauses import english
from eatm.templates.clauses.clause import OWNED, Phrase, Verb
from eatm.templates.clauses.words import Kind, Word

_NOMINAL = frozenset(["NN", "NNS", "NNP", "NNPS", "CD", "FW", "QUOTED", "PRP"])
_ADJECTIVAL = frozenset(["JJ", "JJR", "JJS"])
_ADVERBIAL = frozenset(["RB", "RBR", "RBS"])
_FINITE = frozenset(["VBD", "VBZ", "VBP", "MD"])
_VERBAL = _FINITE | {"VB", "VBN", "VBG"}
_MODIFYING = frozenset(["amod", "compound", "nmod"])
_END = Word("", Kind.PLAIN, "", 0, 0, 0, 0, None)  # type: ignore[arg-type]


class Link(NamedTuple):
    """Whatever joins phrases and verbs: `role` is preposition, and, comma, relative, or stop."""

    role: str
    word: Word


Chunk = Phrase | Verb | Link


def read_chunks(words: list[Word]) -> list[Chunk]:
    """Adverbs outside verb groups are dropped."""
    words = [*words, _END, _END, _END]
    _mend_verbs(words)
    chunks: list[Chunk] = []
    position = 0
    while words[position] is not _END:
        chunk, position = (
            _verb_at(words, position) or _phrase_at(words, position) or _link_at(words, position)
        )
        if chunk:
            chunks.append(chunk)
    return chunks


def _mend_verbs(words: list[Word]) -> None:
    """The tagger takes the verb of "The firm supplies Acme" for a noun, and some participles for adjectives."""
    has_verb = any(word.tag in _FINITE for word in words)
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if word.kind is not Kind.PLAIN:
            continue
        if word.tag == "NNS" or (word.tag == "NN" and not has_verb):
            after_subject = before.kind is Kind.ENTITY and before.tag != "PRP$" and after.tag not in _FINITE
            if after_subject or (
                before.text == "and" and after.kind is Kind.NAME and after.label == "PERSON"
            ):
                word.tag, has_verb = "VBZ", True
            elif not has_verb and before.tag in ("NN", "NNS") and after.tag == "IN" and after.text != "of":
                word.tag, has_verb = "VBP", True
        elif word.tag in ("JJ", "VBD") and after.text == "by" and english.looks_like_participle(word.text):
            word.tag = "VBN"


def _verb_at(words: list[Word], first: int) -> tuple[Verb, int] | None:
    verbs: list[Word] = []
    adverbs: list[str] = []
    position = past = first
    while True:
        word = words[position]
        if word.tag in _ADVERBIAL or word.text in ("not", "neither"):
            adverbs.append(word.text)
        elif word.tag in _VERBAL and word.text not in english.PREPOSITIONS:
            verbs.append(word)
            past = position + 1
            if word.text not in english.AUXILIARIES and word.tag != "MD":
                break
        elif not (verbs and word.text == "both"):
            break
        position += 1
    if not verbs:
        return None
    *auxiliaries, main = verbs
    if (
        not auxiliaries
        and main.tag in ("VBN", "VBG")
        and main.token.dep == "amod"
        and words[past].tag[:2] == "NN"
    ):
        return None
    helpers = [word.text for word in auxiliaries]
    participle = main.tag in ("VBN", "VBD") and main.text not in english.BE
    passive = participle and (helpers[-1] in english.BE if helpers else main.tag == "VBN")
    negated = any(text in english.NEGATIONS or text in english.DOUBTS for text in (*adverbs, *helpers))
    adverb = adverbs[-1] if adverbs and past > position else ""
    return Verb(main, helpers, adverb, verbs[0].tag in _FINITE, passive, negated), past


def _phrase_at(words: list[Word], position: int) -> tuple[Phrase, int] | None:
    word = words[position]
    determiner = ""
    if (
        word.text in english.HEDGES
        and words[position + 1].kind is Kind.QUANTITY
        and words[position - 1].tag != "NN"
    ):
        position += 1
    elif word.tag in ("DT", "PRP$") and word.text not in ("that", "both", "either"):
        determiner = word.text
        position += 1
    members: list[Word] = []
    while (word := words[position]) is not _END:
        if word.tag == "POS" and members:
            determiner, members = OWNED if members[-1].kind is Kind.ENTITY else "'s", []
        elif _goes_on(members, bool(determiner), word, words[position + 1]):
            members.append(word)
        else:
            break
        position += 1
    while members and members[-1].tag not in _NOMINAL and members[-1].tag not in _ADJECTIVAL:
        members.pop()
        position -= 1
    return (Phrase(determiner, members), position) if members else None


def _goes_on(members: list[Word], determined: bool, word: Word, after: Word) -> bool:
    """Whether `word` belongs to the phrase that has `members` so far."""
    last = members[-1] if members else _END
    if (
        last.kind is Kind.ENTITY
        or last.tag == "PRP"
        or (members and (word.kind is Kind.ENTITY or word.tag == "PRP"))
    ):
        return False
    if word.kind is Kind.DATE and last.tag in _NOMINAL:
        return False
    if last.kind is Kind.DATE and not determined:
        return False
    if word.tag in _NOMINAL:
        return True
    before_noun = after.tag in _NOMINAL or after.tag in _ADJECTIVAL
    if word.tag in _ADJECTIVAL:
        return (
            before_noun or last.tag not in _NOMINAL or last.kind is Kind.QUANTITY or after.tag in ("CC", ",")
        )
    if word.tag in ("VBN", "VBG", "VBD"):
        opens = last.tag not in _NOMINAL or last.kind is Kind.DATE
        return before_noun and ((determined and opens) or word.token.dep in _MODIFYING)
    if word.tag in _ADVERBIAL:
        return determined and last.tag not in _NOMINAL and (before_noun or after.tag == "VBN")
    if word.tag in ("CC", ",") and members and before_noun:
        if last.tag in _ADJECTIVAL:
            return determined or last.token.dep in _MODIFYING
        return word.tag == "CC" and last.kind is Kind.PLAIN and last.token.dep in _MODIFYING
    return False


def _link_at(words: list[Word], position: int) -> tuple[Link | None, int]:
    word, after = words[position], words[position + 1]
    if word.text == "as" and after.text == "well":
        return (Link("and", word), position + 3) if words[position + 2].text == "as" else (None, position + 2)
    if word.text in english.PREPOSITIONS:
        role = "preposition"
    elif word.text in english.NEGATIONS or word.text in ("rather", "instead"):
        role = "stop"
    elif word.text in english.RELATIVES:
        role = "relative"
    elif word.tag in _ADVERBIAL or word.text in ("both", "either") or word.tag in ("DT", "POS"):
        return None, position + 1
    else:
        role = {"CC": "and", ",": "comma"}.get(word.tag, "stop")
    return Link(role, word), position + 1
