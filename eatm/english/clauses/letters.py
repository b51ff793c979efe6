"""A letter for each token, so that a sentence spells a string which expressions can read.

"The Bank of the West opened Route 9 in May 1950" spells CCodCvCfpD+.
"""

from functools import lru_cache

from eatm.english import lexicon
from eatm.english.value_grammar import (
    ADJECTIVE,
    COMPASS,
    DIRECTION,
    NOUN,
    OPENS_VALUE,
    QUANTITY,
    RANK,
    RANKING,
)
from eatm.text.parse import Token

# The kinds of word that are no values.
VERB, AUXILIARY, ADVERB, NEGATION = "v", "x", "r", "!"
PREPOSITION, ARTICLE, POSSESSIVE, PRONOUN, GENITIVE = "p", "d", "w", "P", "s"
CONJUNCTION, RELATIVE, SUBORDINATOR = "c", "q", "b"
COMMA, STOP, COLON, OTHER = ",", ";", ":", "?"
# Only while tokens are being joined: what may open a value, the rest of one, and the pieces of a name.
OPENER, REST, HYPHEN, QUOTE = "$", "+", "-", '"'
CAPITAL, LINK, OF, FIGURE = "C", "i", "o", "f"
MODIFYING = frozenset({"amod", "compound", "nmod"})

_BY_TAG = lexicon.word_table(f"""
    {NOUN}: NN NNS FW NNP NNPS ADD XX, {ADJECTIVE}: JJ JJR AFX, {RANK}: JJS, {QUANTITY}: CD,
    {VERB}: VB VBD VBG VBN VBP VBZ, {AUXILIARY}: MD, {ADVERB}: RB RBR RBS UH, {PREPOSITION}: IN TO RP,
    {ARTICLE}: DT PDT, {POSSESSIVE}: PRP$ WP$, {PRONOUN}: PRP EX, {CONJUNCTION}: CC, {RELATIVE}: WDT WP,
    {SUBORDINATOR}: WRB""")
_BY_WORD = {
    **dict.fromkeys(lexicon.PREPOSITIONS, PREPOSITION),
    **dict.fromkeys(lexicon.AUXILIARIES - {"will", "can", "may"}, AUXILIARY),
    **dict.fromkeys(lexicon.SUBORDINATORS, SUBORDINATOR),
    **dict.fromkeys(lexicon.RELATIVES, RELATIVE),
    **dict.fromkeys(lexicon.NEGATIONS, NEGATION),
    **dict.fromkeys(lexicon.ASIDES, ADVERB),
    **dict.fromkeys("-–/", HYPHEN),
    **dict.fromkeys(";—.!?", STOP),
    **{"(": "(", "[": "(", ")": ")", "]": ")", ",": COMMA, ":": COLON, '"': QUOTE},
}


@lru_cache(maxsize=2**16)
def letter(word: str, tag: str, relation: str) -> str:
    if OPENS_VALUE.match(word):
        return OPENER
    is_capital = word[:1].isalpha() and not word[0].islower()  # or of a script without cases
    return CAPITAL if is_capital else _plain_letter(word.lower(), tag, relation)


def plain_letter(token: Token) -> str:
    """As if it were no part of a name or a value."""
    return _plain_letter(token.word.lower(), token.tag, token.dep)


@lru_cache(maxsize=2**14)
def _plain_letter(word: str, tag: str, relation: str) -> str:
    if tag == "POS":
        return GENITIVE
    if word in lexicon.REFLEXIVES:
        return PRONOUN if relation in ("dobj", "pobj") else ADVERB
    if word in _BY_WORD:
        return _BY_WORD[word]
    if RANKING.fullmatch(word) and not tag.startswith(("RB", "VB")):
        return RANK
    if tag.startswith("VB") and relation in MODIFYING:
        return ADJECTIVE
    if relation in ("pobj", "dobj") and tag == "RB":
        return NOUN
    return DIRECTION if COMPASS.fullmatch(word) else _BY_TAG.get(tag, OTHER)
