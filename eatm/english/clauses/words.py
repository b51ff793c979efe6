"""From tokens to words: a name, a date, a quantity or a mention of the entity is one word."""

import re
from collections.abc import Sequence

from eatm.english.clauses.clause import ENT, Word
from eatm.english.clauses.letters import (
    ARTICLE,
    AUXILIARY,
    CAPITAL,
    COLON,
    FIGURE,
    HYPHEN,
    MODIFYING,
    OPENER,
    QUOTE,
    REST,
    STOP,
    VERB,
    letter,
    plain_letter,
)
from eatm.english.clauses.proper_names import kind_of_name, mark_name
from eatm.english.value_grammar import (
    ADJECTIVE,
    COMPASS,
    DATE,
    DEMONYM,
    DIRECTION,
    ENTITY,
    NAME,
    NOUN,
    QUANTITY,
    RANK,
    RANKING,
    VALUE,
)
from eatm.text.cleaning import clean
from eatm.text.markup import holds_markup, masked, touch
from eatm.text.parse import Mention, Token

# Over `letters`: an opener, a hyphen, or a capital that may only begin a sentence.
_UNSETTLED = re.compile(r'[$\-]|(?:^["(]?|[;:])C')
_CAPITALS = re.compile("C+")
_LONGEST_VALUE = 200  # characters, with markup
# A subject, a noun where its verb should be, and a preposition or an article.
_VERB_AS_NOUN = re.compile(r"(?:[^pEvx]*E\+*|d?[jn]+)(n)[pd]")
# Capitals with links, "of" or a nickname between them, and figures that count no noun: "65 Main Street".
_NAME = r'(?:f(?=C+(?![Cnj])))?C(?:(?:-|i+|od?|"C+")?C|f(?=C))*(?:-?f(?![nj]))?(?!-[a-z])'
# What makes one word: a title in quotes, a name, a hyphened compound or a value. It finds brackets too.
_JOINED = re.compile(
    rf'(?P<quoted>"[CfDQ][^"E]{{0,14}}")|(?P<name>{_NAME})'
    r'|(?P<compound>[^-(),;:ED+]\+*(?:-[^-(),;:ED]\+*)+)|[EDQ]\+*|[()"iofC]'
)


def read_words(text: str, tokens: Sequence[Token], mentions: Sequence[Mention]) -> list[Word]:
    """The words outside brackets. Those inside are the `aside` of the word before."""
    qualifiers: dict[int, str | None] = {}
    letters = _spell(text, tokens, mentions, qualifiers)
    levels: list[list[Word]] = [[]]
    words, done = levels[0], 0
    for match in [*_JOINED.finditer(letters), None]:
        first, past = match.span() if match else (len(tokens), 0)
        for index in range(done, first):
            token = tokens[index]
            word = token[0] if token[0][1:].isupper() else token[0].lower()
            words.append(Word(letters[index], word, token[1], token[2], token, index))
        if match is None:
            break
        done, kind = past, letters[first]
        if kind == "(":
            levels.append(words := [])
        elif kind == ")" and len(levels) > 1:
            aside, words = levels.pop(), levels[-1]
            _set_aside(words, aside)
        elif match.lastgroup or kind not in (QUOTE, ")"):
            words.append(_joined(tokens, letters, first, past, match.lastgroup, qualifiers.get(first)))
    for unclosed in levels[1:]:  # it ends where the clause's verb begins
        verb = next((at for at, word in enumerate(unclosed) if word.kind == AUXILIARY), len(unclosed))
        _set_aside(levels[0], unclosed[:verb])
        levels[0] += unclosed[verb:]
    return levels[0]


def _set_aside(words: list[Word], aside: list[Word]) -> None:
    if words and aside:
        divider = (
            [Word(STOP, ";", aside[0].start, aside[0].start, aside[0].token, 0)] if words[-1].aside else []
        )
        words[-1].aside = [*words[-1].aside, *divider, *aside]


def _spell(
    text: str, tokens: Sequence[Token], mentions: Sequence[Mention], qualifiers: dict[int, str | None]
) -> str:
    """A letter for each token. `qualifiers` gets those of the values, by their first tokens."""
    letters = [letter(token[0], token[5], token[7]) for token in tokens]
    for first, past in mentions:
        letters[first:past] = ENTITY + REST * (past - first - 1)
    for match in _UNSETTLED.finditer("".join(letters)):
        index = match.end() - 1
        token = tokens[index]
        if letters[index] == OPENER:
            qualifiers[index] = _mark_value(text, tokens, letters, index)
        if letters[index] == HYPHEN:
            _mark_hyphen(text, tokens, letters, index)
        elif letters[index] == CAPITAL and (not index or letters[index - 1] in (STOP, COLON, QUOTE, "(")):
            is_name = token.tag.startswith("NNP") or token.ner == "B-NORP" or token.word[1:2].isupper()
            letters[index] = CAPITAL if is_name else plain_letter(token)  # the capital of a sentence
    spelled = "".join(letters)
    for match in _CAPITALS.finditer(spelled):
        mark_name(tokens, letters, *match.span())
    if (mistaken := _VERB_AS_NOUN.match(spelled)) and letters[at := mistaken.start(1)] == NOUN:
        is_verb = tokens[at].dep == "ROOT" or (VERB not in spelled and AUXILIARY not in spelled)
        letters[at] = VERB if is_verb else NOUN  # "The larvae feed on"
    return "".join(letters)


def _mark_hyphen(text: str, tokens: Sequence[Token], letters: list[str], index: int) -> None:
    """With a space beside it, it is a dash. It joins the small parts of "Park Jin-hee" and "al-Rashid"."""
    before, hyphen, after = tokens[index - 1], tokens[index], tokens[(index + 1) % len(tokens)]
    if not (touch(text, before.end, hyphen.start) and touch(text, hyphen.end, after.start)):
        letters[index] = STOP
    elif letters[index - 1] == CAPITAL and after.ner == "I-PERSON" and after.tag.startswith("NN"):
        letters[index + 1] = ENTITY if letters[index + 1] == ENTITY else CAPITAL
    elif before.word in ("al", "el") and letters[index + 1] == CAPITAL:
        letters[index - 1] = CAPITAL


def _value_from(text: str, start: int, last: int) -> tuple[re.Match[str] | None, int]:
    """The date or quantity at `start` and its end, also if markup runs through it: "4&nbsp;May"."""
    if not holds_markup(masked(text)[start : start + _LONGEST_VALUE]):
        match = VALUE.match(text, start, last)
        return match, match.end() if match else start
    mended = clean(text, start, min(last, start + _LONGEST_VALUE))
    match = VALUE.match(mended.text)
    return match, mended.ends[match.end() - 1] if match else start


def _mark_value(text: str, tokens: Sequence[Token], letters: list[str], first: int) -> str | None:
    """Mark the date or quantity that begins here, or else the token alone. Returns any qualifier."""
    token, before = tokens[first], letters[first - 1] if first else ""
    is_label = token.word.lower() in ("number", "no", "no.") and before in (CAPITAL, NOUN)  # "ISBN number"
    match, end = (None, 0) if is_label else _value_from(text, token.start, tokens[-1].end)
    past = first + 1
    while match and past < len(tokens) and tokens[past].start < end:
        past += 1
    after = letters[past] if past < len(tokens) else ""
    is_word = past == first + 1 and token.word.isalpha()
    if (
        not match
        or ENTITY in letters[first:past]
        or (is_word and _is_no_value(tokens, first, before + after))
    ):
        is_rank = after == RANK and RANKING.fullmatch(token.word)  # "second busiest"
        letters[first] = RANK if is_rank else _letter_alone(token, CAPITAL in (before, after))
    elif match[0].isdigit() and len(match[0]) < 4 and _numbers_a_name(tokens, first, before, after):
        letters[first] = FIGURE
    else:
        last = tokens[past - 1]
        is_count = (match[DATE] or "").isdigit() and last.dep == "nummod" and tokens[last.head].tag == "NNS"
        is_count = is_count and before != ARTICLE and tokens[first - 1].word.lower() != "in"  # "1500 seats"
        letters[first:past] = (DATE if match[DATE] and not is_count else QUANTITY) + REST * (past - first - 1)
        return match["qualifier"]
    return None


def _letter_alone(token: Token, is_beside_name: bool) -> str:
    plain, initial = plain_letter(token), token.word[0]
    if token.word.lower() == "one":
        return NOUN
    if initial.isupper() or (initial.isdigit() and token.tag.startswith("NNP") and plain != RANK):
        return CAPITAL
    if initial.isdigit() and plain == RANK:
        return FIGURE if is_beside_name else RANK  # "55th Street"
    return QUANTITY if initial.isdigit() and token.tag != "JJ" else plain


def _is_no_value(tokens: Sequence[Token], index: int, neighbours: str) -> bool:
    """As in "April Smith", "may cause", "Seven Sisters" and "one of"."""
    token = tokens[index]
    if token.word.lower() == "one" and index + 1 < len(tokens) and tokens[index + 1].word == "of":
        return True
    if token.word[0].isupper():
        return CAPITAL in neighbours and (index > 0 or token.tag != "CD")
    return token.tag not in ("CD", "NNP", "NN")


def _numbers_a_name(tokens: Sequence[Token], index: int, before: str, after: str) -> bool:
    """As in "Route 9", "B-52" and "at 65 Main Street"."""
    if after == CAPITAL:
        return tokens[index - 1].word == "at"
    return before == CAPITAL or (before == HYPHEN and tokens[index - 2].word[0].isupper())


def _joined(
    tokens: Sequence[Token], letters: str, first: int, past: int, group: str | None, qualifier: str | None
) -> Word:
    kind = letters[first]
    if group == "quoted":
        first, past = first + 1, past - 1
        past -= past - first > 1 and tokens[past - 1].word in ",."
    last, end = tokens[past - 1], tokens[past - 1].end
    if kind == ENTITY:
        return Word(kind, ENT, tokens[first].start, end, last, past - 1)
    text = (
        " ".join([token[0] for token in tokens[first:past]]).replace(" - ", "-")
        if past - first > 1
        else last[0]
    )
    if group == "compound":
        kind = _kind_of_compound(text, tokens[first], last, letters[first - 1] == ARTICLE)
    elif group or kind == CAPITAL:
        kind = NAME if group == "quoted" else kind_of_name(text, last)
    elif kind not in (DATE, QUANTITY):
        kind = plain_letter(last)
    elif past == len(tokens) and last.word[-1] == "." and last.word.islower():
        end -= 1  # the tokenizer leaves the full stop on "50 m."
    return Word(kind, text, tokens[first].start, end, last, past - 1, qualifier)


def _kind_of_compound(text: str, first: Token, last: Token, has_article: bool) -> str:
    is_modifier, is_capitalised = last.dep in MODIFYING or last.tag.startswith("JJ"), first.word[0].isupper()
    if first.ner.endswith("NORP"):
        return DEMONYM
    if COMPASS.fullmatch(text) or RANKING.fullmatch(text):
        return DIRECTION if COMPASS.fullmatch(text) else RANK
    if any(map(str.isdigit, last.word)) or (is_capitalised and not is_modifier and last.tag[:1] == "N"):
        return NAME if is_capitalised else QUANTITY
    if last.tag.startswith("VB") and not is_modifier and not has_article:
        return VERB
    return NOUN if last.tag.startswith("NN") and not is_modifier else ADJECTIVE
