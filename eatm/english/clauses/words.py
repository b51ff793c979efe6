"""From tokens to words: a name, a date, a quantity or a mention of the entity is one word."""

import re
from collections.abc import Sequence
from functools import lru_cache

from eatm.english import lexicon
from eatm.english.clauses.clause import ENT, Word
from eatm.english.values import (
    ADJECTIVE,
    COMPASS,
    DATE,
    DEMONYM,
    DIRECTION,
    ENTITY,
    NAME,
    NOUN,
    OPENS_VALUE,
    PERIOD,
    QUANTITY,
    RANK,
    RANKING,
    VALUE,
)
from eatm.text.parse import Mention, Token

# The kinds of word that are no values.
VERB, AUXILIARY, ADVERB, NEGATION, PREPOSITION, ARTICLE, POSSESSIVE, PRONOUN = "vxr!pdwP"
GENITIVE, CONJUNCTION, COMMA, RELATIVE, SUBORDINATOR, STOP, COLON, OTHER = "sc,qb;:?"
# Only while words are being joined.
_CAPITAL, _REST, _HYPHEN, _LINK, _OF, _FIGURE, _QUOTE = 'C+-iof"'

_BY_TAG = lexicon.word_table(f"""
    {NOUN}: NN NNS FW NNP NNPS ADD XX, {ADJECTIVE}: JJ JJR AFX, {RANK}: JJS, {QUANTITY}: CD,
    {VERB}: VB VBD VBG VBN VBP VBZ, {AUXILIARY}: MD, {ADVERB}: RB RBR RBS UH, {PREPOSITION}: IN TO RP,
    {ARTICLE}: DT PDT, {POSSESSIVE}: PRP$ WP$, {PRONOUN}: PRP EX, {GENITIVE}: POS, {CONJUNCTION}: CC,
    {RELATIVE}: WDT WP, {SUBORDINATOR}: WRB""")
_BY_WORD = {
    **dict.fromkeys(lexicon.PREPOSITIONS, PREPOSITION),
    **dict.fromkeys(lexicon.AUXILIARIES - {"'s", "will", "can", "may"}, AUXILIARY),
    **dict.fromkeys(lexicon.SUBORDINATORS, SUBORDINATOR),
    **dict.fromkeys(lexicon.RELATIVES, RELATIVE),
    **dict.fromkeys(lexicon.NEGATIONS, NEGATION),
    **dict.fromkeys(lexicon.ASIDES, ADVERB),
    **dict.fromkeys("-–/", _HYPHEN),
    **dict.fromkeys(";—.!?", STOP),
    **{"(": "(", "[": "(", ")": ")", "]": ")", ",": COMMA, ":": COLON, '"': _QUOTE},
}
_MODIFYING = frozenset({"amod", "compound", "nmod"})
_NAMING_VERBS = lexicon.word_set("know refer call name rename found establish title release")
_TITLE_LINKS = lexicon.word_set("a an and at for from in on the to upon")
_SUBJECT_MATTER = re.compile(r"(?:ics|try|logy|nomy|cine|ture|ence|tion|ring)$|^Best$")
_NAME = r"C(?:(?:-|i+|o[di]?)?C|f(?=C))*"
_UNIT = re.compile(
    rf'(?P<quoted>"[CfDQ][^"E]{{0,14}}")|(?P<name>(?:f(?=C+(?![Cnj])))?{_NAME}(?:-?f(?![nj]))?)(?!-[a-z])'
    r"|(?P<compound>[^-(),;:ED+]\+*(?:-[^-(),;:ED]\+*)+)|.\+*"
)
_NEEDS_A_LOOK = re.compile(r"[C$\-]")


@lru_cache(maxsize=2**16)
def _letter(word: str, tag: str) -> str:
    """`$` marks what may open a date or a quantity."""
    return "$" if OPENS_VALUE.match(word) else _CAPITAL if word[:1].isupper() else _plain_letter(word, tag)


@lru_cache(maxsize=2**14)
def _plain_letter(word: str, tag: str) -> str:
    lower = word.lower()
    if tag == "POS" or lower not in _BY_WORD:
        if lower == "'s" and tag != "POS":
            return AUXILIARY
        if RANKING.fullmatch(lower) and not tag.startswith(("RB", "VB")):
            return RANK
        return DIRECTION if COMPASS.fullmatch(lower) else _BY_TAG.get(tag, OTHER)
    return _BY_WORD[lower]


def read_words(text: str, tokens: Sequence[Token], mentions: Sequence[Mention]) -> list[Word]:
    """The words outside brackets. Those inside are the `aside` of the word before."""
    letters = [_letter(token[0], token[5]) for token in tokens]
    for first, past in mentions:
        letters[first:past] = ENTITY + _REST * (past - first - 1)
    qualifiers: dict[int, str | None] = {}
    for match in _NEEDS_A_LOOK.finditer("".join(letters)):
        index = match.start()
        if letters[index] == "$":
            _mark_value(text, tokens, letters, index, qualifiers)
        if letters[index] == _CAPITAL:
            _mark_name(tokens, letters, index)
        elif letters[index] == _HYPHEN and not _is_tight(tokens, index):
            letters[index] = STOP
    spelled = "".join(letters)
    if (
        "v" not in spelled
        and "x" not in spelled
        and (mistaken := re.match(r"(?:[^pE]*E\+*|[dj]*n+)(n)[pd]", spelled))
    ):
        letters[mistaken.start(1)] = VERB  # "The larvae feed on"
    levels: list[list[Word]] = [[]]
    words = levels[0]
    for match in _UNIT.finditer("".join(letters)):
        first, past = match.span()
        kind, token = letters[first], tokens[past - 1]
        if match.lastgroup or past - first > 1 or kind in "Eiof":
            words.append(_joined(tokens, letters, first, past, match.lastgroup, qualifiers.get(first)))
        elif kind == "(":
            levels.append(words := [])
        elif kind == ")":
            if len(levels) > 1:
                aside, words = levels.pop(), levels[-1]
                if words:
                    words[-1].aside = [*words[-1].aside, *aside]
        elif kind != _QUOTE:
            if kind == VERB and token.dep in _MODIFYING and token.head > first:
                kind = ADJECTIVE
            word = token[0] if token[0][1:].isupper() else token[0].lower()
            words.append(Word(kind, word, token[1], token[2], token, first, qualifiers.get(first)))
    # A bracket that never closes ends where the clause's verb begins.
    for unclosed in levels[1:]:
        verb = next((at for at, word in enumerate(unclosed) if word.kind == AUXILIARY), len(unclosed))
        if levels[0]:
            levels[0][-1].aside = [*levels[0][-1].aside, *unclosed[:verb]]
        levels[0] += unclosed[verb:]
    return levels[0]


def _is_tight(tokens: Sequence[Token], index: int) -> bool:
    inside = 0 < index < len(tokens) - 1
    return (
        inside
        and tokens[index - 1].end == tokens[index].start
        and tokens[index].end == tokens[index + 1].start
    )


def _mark_value(
    text: str, tokens: Sequence[Token], letters: list[str], first: int, qualifiers: dict[int, str | None]
) -> None:
    token = tokens[first]
    is_named = (
        token.word.lower() in ("number", "no", "no.") and first and letters[first - 1] in "Cn"
    )  # "ISBN number"
    match = None if is_named else VALUE.match(text, token.start, tokens[-1].end)
    past, end = first + 1, match.end() if match else 0
    while past < len(tokens) and tokens[past].start < end:
        past += 1
    before, after = letters[first - 1] if first else "", letters[past] if past < len(tokens) else ""
    if not match or ENTITY in letters[first:past]:
        is_code = token.word[0].isdigit() and token.tag != "JJ" and not token.tag.startswith("NNP")
        letters[first] = _CAPITAL if token.word[0].isupper() else _plain_letter(token.word, token.tag)
        if is_code and _CAPITAL in (before, after) and letters[first] == RANK:
            letters[first] = _FIGURE  # "55th Street"
        elif is_code and letters[first] != RANK:
            letters[first] = QUANTITY
        elif token.tag.startswith("NNP") and letters[first] == NOUN and not token.word.islower():
            letters[first] = _CAPITAL
    elif (
        past == first + 1
        and token.word.isalpha()
        and _is_no_value(tokens, first, _CAPITAL in (before, after))
    ):
        letters[first] = _CAPITAL if token.word[0].isupper() else _plain_letter(token.word, token.tag)
    elif match[0].isdigit() and len(match[0]) < 4 and _numbers_a_name(tokens, first, before, after):
        letters[first] = _FIGURE
    else:
        is_count = match[DATE] and match[0].isdigit() and token.dep == "nummod" and before != ARTICLE
        is_count = is_count and tokens[token.head].tag == "NNS" and tokens[first - 1].word.lower() != "in"
        letters[first:past] = (DATE if match[DATE] and not is_count else QUANTITY) + _REST * (
            past - first - 1
        )
        qualifiers[first] = match["qualifier"]


def _is_no_value(tokens: Sequence[Token], index: int, is_beside_name: bool) -> bool:
    """As in "April Smith", "may cause", "Seven Sisters" and "one of"."""
    token = tokens[index]
    if token.word.lower() == "one" and index + 1 < len(tokens) and tokens[index + 1].word == "of":
        return True
    if token.word[0].isupper():
        return is_beside_name and (index > 0 or token.tag != "CD")
    return token.tag not in ("CD", "NNP", "NN")


def _numbers_a_name(tokens: Sequence[Token], index: int, before: str, after: str) -> bool:
    """As in "Route 9", "B-52" and "at 65 Main Street"."""
    if after == _CAPITAL:
        return tokens[index - 1].word == "at"
    return before == _CAPITAL or (before == _HYPHEN and tokens[index - 2].word[0].isupper())


def _mark_name(tokens: Sequence[Token], letters: list[str], index: int) -> None:
    """Tell a sentence's opening capital from a name's, and mark the small words by which a name goes on."""
    token = tokens[index]
    if index == 0 or letters[index - 1] in (STOP, COLON) or (index == 1 and letters[0] in '"('):
        if not (token.tag.startswith("NNP") or token.ner == "B-NORP" or token.word[1:2].isupper()):
            letters[index] = _plain_letter(token.word, token.tag)
            return
    if _is_office(tokens, letters, index):
        first = len("".join(letters[:index]).rstrip(_CAPITAL))
        letters[first : index + 1] = NOUN * (index + 1 - first)
        return
    following = index + 1
    while following < len(tokens) and following < index + 4 and not tokens[following].word[0].isupper():
        following += 1
    if following in (index + 1, len(tokens)) or letters[following] not in "C$":
        return
    if tokens[index + 1].word in "-–" and _is_tight(tokens, index + 1):
        return
    links, after = [one.word for one in tokens[index + 1 : following]], tokens[following]
    if letters[following] == "$" and after.ner.endswith("DATE"):
        return
    if links[0] == "of" and links[1:] in ([], ["the"]):
        is_whole = (
            token.ner[:1] == "I" and after.ner.startswith("B-") and (len(links) > 1 or "PERSON" in token.ner)
        )
        if not (
            is_whole
            or token.ner.endswith("NORP")
            or after.dep in _MODIFYING
            and tokens[after.head].word.islower()
        ):
            letters[index + 1] = _OF
    elif _is_link(tokens, letters, index, links, following):
        letters[index + 1 : following] = _LINK * len(links)


def _is_office(tokens: Sequence[Token], letters: list[str], index: int) -> bool:
    """What the entity is, or serves as, is a common noun despite its capital: "a Fellow of the Academy"."""
    token = tokens[index]
    if index + 1 == len(tokens) or tokens[index + 1].word not in ("of", "at", "for", "to", "and", "in"):
        return False
    before = re.search("n[,c]+d?[jR]*C+$", "".join(letters[max(0, index - 9) : index + 1]))
    if (
        before
        and tokens[index + 1].word == "of"
        and " the " not in " ".join(one.word for one in tokens[index - 2 : index + 1]).join("  ")
    ):
        return True  # "chairman and CEO of"
    while token.dep == "conj" and token.head < index:
        token, index = tokens[token.head], token.head
    governor = tokens[token.head]
    if governor.word == "as" and tokens[governor.head].lemma not in _NAMING_VERBS:
        governor = tokens[governor.head]
    elif token.dep not in ("attr", "oprd") or (governor.lemma in _NAMING_VERBS and governor.lemma != "name"):
        return False
    is_indefinite = any(one.word in ("a", "an") for one in tokens[max(0, index - 3) : index])
    subjects = (letters[at] for at in range(index) if tokens[at].dep.startswith("nsubj"))
    return (is_indefinite or tokens[index + 1].word == "of" or token.ner == "") and next(subjects, "") in (
        ENTITY,
        _REST,
    )


def _is_link(
    tokens: Sequence[Token], letters: list[str], index: int, links: list[str], following: int
) -> bool:
    after = tokens[following]
    if links == [","]:
        rest = "".join(
            "&" if one.word == "&" else letter for one, letter in zip(tokens, letters, strict=True)
        )
        return after.word.lower() in lexicon.NAME_SUFFIXES or bool(re.match("C(?:,C)*&C", rest[following:]))
    if links == ["and"]:
        is_last = "".join(letters[following + 1 :]).lstrip(_CAPITAL)[:1] != _OF
        is_last &= all(one.word != "of" for one in tokens[following : following + 3])
        has_of = re.search("(?:o|i)d?C+(?:,C+)?$", "".join(letters[: index + 1]))
        is_topic = after.ner[2:] not in ("GPE", "PERSON", "LOC") and not after.ner.startswith("B-")
        # One article for a word and a longer name: "the Marlby and Eastern Railway".
        is_pair = tokens[index - 1].word == "the" and letters[following + 1 : following + 2] == [_CAPITAL]
        return after.word.lower() in lexicon.FIRM_ENDINGS or bool(
            is_last and (is_pair or has_of and is_topic)
        )
    if lexicon.NAME_PARTICLES.issuperset(links) or (links == ["'s"] and after.ner.startswith("I-")):
        return True
    if links in (["for"], ["in"], ["on"]) and _SUBJECT_MATTER.search(after.word) and "GPE" not in after.ner:
        return not tokens[index].ner.endswith(("PERSON", "GPE"))  # "Prize in Physics"
    if after.ner in ("I-WORK_OF_ART", "I-EVENT", "I-LAW"):
        return _TITLE_LINKS.issuperset(links)
    return (
        after.ner in ("I-ORG", "I-FAC")
        and links[0] in ("for", "upon", "the")
        and _TITLE_LINKS.issuperset(links)
    )


def _joined(
    tokens: Sequence[Token],
    letters: list[str],
    first: int,
    past: int,
    group: str | None,
    qualifier: str | None,
) -> Word:
    kind = letters[first]
    if group == "quoted":
        first, past, kind = first + 1, past - 1, NAME
        past -= past - first > 1 and tokens[past - 1].word in ",."
        qualifier = None
    last = tokens[past - 1]
    text = " ".join([token[0] for token in tokens[first:past]]).replace(" - ", "-")
    if kind == ENTITY:
        text = ENT
    elif group == "name":
        kind = _kind_of_name(text, last, past - first)
    elif group == "compound":
        is_modifier = last.dep in _MODIFYING or last.tag.startswith("JJ")
        if tokens[first].ner.endswith("NORP"):
            kind = DEMONYM
        elif COMPASS.fullmatch(text) or RANKING.fullmatch(text):
            kind = DIRECTION if COMPASS.fullmatch(text) else RANK
        elif any(map(str.isdigit, last.word)) or (
            kind == _CAPITAL and not is_modifier and last.tag[0] == "N"
        ):
            kind = NAME if kind == _CAPITAL else QUANTITY
        elif last.tag.startswith("VB") and not is_modifier and letters[first - 1] != ARTICLE:
            kind = VERB
        else:
            kind = NOUN if last.tag.startswith("NN") and not is_modifier else ADJECTIVE
    elif kind in (_LINK, _OF, _FIGURE):
        kind = _plain_letter(last.word, last.tag)
    end = last.end - (
        kind in (DATE, QUANTITY) and past == len(tokens) and last.word[-1] == "." and last.word[-2:].islower()
    )
    return Word(kind, text, tokens[first].start, end, last, past - 1, qualifier)


def _kind_of_name(text: str, last: Token, length: int) -> str:
    head = re.sub(r" (?:of .*|[IVX\d]+|One|Two)$", "", text).rpartition(" ")[2]
    if head.lower() in lexicon.PERIODS or last.ner.endswith("DATE"):
        return PERIOD
    is_adjective = length == 1 and last.tag == "JJ"
    return DEMONYM if is_adjective or (last.ner.endswith(("NORP", "LANGUAGE")) and length <= 3) else NAME
