"""Which full stops, question marks and exclamation marks end an English sentence."""

import re
from collections.abc import Iterator, Sequence

from eatm.english.lexicon import PREPOSITIONS, word_set
from eatm.english.stop_words import STOP_WORDS

# These always have something after them.
_LEADING = word_set(
    "Mr Mrs Ms Messrs Mme Mlle Dr Drs Prof Mt ca cf e.g i.e viz v vs Vs approx a.k.a incl esp"
)
# These may end a sentence too. So may initials, and words without a vowel, which need no list.
_ABBREVIATIONS = word_set("""
    rev gen lieut capt maj brig col adm sen gov hon pres rep supt atty esq jr sr st mr mrs dr prof
    inc bros co corp ltd pty plc ste ave dept univ inst assn assoc govt natl intl acad
    al etc lit trans transl fl feat aka var subsp ssp syn sp spp vol vols eq eqs pp ed eds ch chap ref
    sq ft cu tel ext avg misc calif fla conn mich okla tenn ariz colo ont
    jan feb apr jun jul aug sep sept oct nov dec""")
_BEFORE_NUMBERS = word_set("no nos art sec op pop est fig figs tab mar max min ver")
# A letter after one of these is no initial.
_LETTERED = word_set("""
    vitamin hepatitis protein factor chromosome complex type group class grade category series serie division
    league plan model block wing terminal platform section part appendix figure table side size letter war""")
# Capitalised, these are seldom part of a name.
_OPENERS = (STOP_WORDS | PREPOSITIONS) - word_set("will may can do us me am more over near") | word_set("""
    according additionally afterwards consequently currently eventually finally following furthermore having
    indeed initially instead later meanwhile nevertheless nonetheless now once one originally others otherwise
    overall people perhaps previously prior recently shortly sometimes soon still subsequently today together
    unlike born based founded located released known built named formed established due everyone nobody""")
_SUBJECTS = word_set("he she it they we i you his her its their our my the this these there")
_PRONOUNS = word_set("He She It They We I")
_AUXILIARIES = word_set("is are was were has had have")
# A sentence that opens so may well end with that mark.
_EXPECTED = {
    "?": _AUXILIARIES | word_set("who what when where why how which do does did can could will would should"),
    "!": word_set("what how we i"),
}
_UNFINISHED = PREPOSITIONS - word_set("up out off down inside outside above below before") | word_set("""
    a an the and or but nor his its their our my your whose which who is are was were has had be been""")

_LONGEST_LABEL = 4  # words
_COMMON_NOUN = re.compile(
    r"(?:ion|ment|ing|ity|ies|[ae]nce|ogy|phy|ory|ure|al|[dgkmprt]s|life|career|early|late|war|the)\b|\d"
)
_LONGEST_ASIDE = 600  # characters; a bracket or a quotation left open for longer is a slip
_ENCLOSED = re.compile(
    rf"\((?<![:;]\()(?:[^()]|\([^()]{{0,80}}\)){{0,{_LONGEST_ASIDE}}}+\)|\[[^\[\]]{{0,{_LONGEST_ASIDE}}}+\]"
    rf'|"(?<![^\s(\[—:]")(?=\S)[^"]{{1,{_LONGEST_ASIDE}}}+(?<![\s(])"|«[^«»]{{0,{_LONGEST_ASIDE}}}+»'
)
_MARK = re.compile(
    r"([.!?…](?<![.!?…].)(?<!\. \.)[.!?…]*+(?: \.)*+)"  # from the first of a run, which keeps the time linear
    r"""(["'»›)\]*_]*+(?: "(?= ))?) +(?=([("'«‹\[¿¡*_]*+)(\S{1,30}))"""
)
# Most ends, which need no further look: no abbreviation is so long.
_PLAIN_END = re.compile(r"(?:(?<=[a-z]{7})|(?<=\d\d))\. [A-Z]")
_ABBREVIATED = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,4}|(?:[^\W\d]{1,3}\.-?)+[^\W\d]{1,4}")
_SPEAKER = re.compile(r"(?:[A-Z][\w.]* ){1,3}(?:said|says|cried|asks|\w+ed)(?: \w+ly)?[.,]")
_REST_OF_TITLE = re.compile(
    r"(?:[A-Z][\w']*,? |(?:a|and|in|of|on|the|to) ){0,6}[A-Z]\w*[?!] [a-z(]|\w+ (?:The|a [A-Z]\w+) [A-Z]"
)
_BEFORE_WORD = re.compile(r"(?:.*[(\[\"«/–—])?'?")
_ASIDE_OF_WORD = re.compile(r"(?![ivxa-h]{1,3}\))(?:[a-z]|\d{4})")  # "(see below)" and "(1987)", not "(iv)"
_FIRST_WORD = re.compile(r"[^\W\d_]+(?![\w.-])")


def opens_sentence(words: str) -> bool:
    """Whether they start with a word that is capitalised only because it comes first."""
    first = _FIRST_WORD.match(words)
    return first is not None and first[0].istitle() and first[0].lower() in _OPENERS


def needs_more(word: str) -> bool:
    """Whether a sentence cannot well end with it."""
    return word in _UNFINISHED


def is_label(words: Sequence[str], below: str) -> bool:
    """Whether a short line could head the next, being no clause, and no part of a name that runs on."""
    lower = [word for word in words if word.islower()]
    if needs_more(words[-1]) or (lower and (words[0] in _PRONOUNS or not _AUXILIARIES.isdisjoint(lower))):
        return False
    if not words[-1].istitle() or opens_sentence(below) or len(words) == 1:
        return True
    if lower:  # "Early years in Paris", but "Ida met Niels"
        return len(words) <= _LONGEST_LABEL and lower[-1] in STOP_WORDS - {"by"}
    return bool(_COMMON_NOUN.search(" ".join(words).lower())) or words[-1] in below


def sentence_ends(text: str) -> Iterator[int]:
    """Where each sentence but the last ends, in a cleaned paragraph. None does in brackets or a quotation."""
    asides = _ENCLOSED.finditer(text)
    aside, start, is_caseless = next(asides, None), 0, text.islower()
    for mark in _MARK.finditer(text):
        end = mark.end(2)
        while aside and aside.end() <= end:
            aside = next(asides, None)
        if aside and aside.start() < end:
            continue
        if _PLAIN_END.match(text, mark.start()) or _ends(text, start, mark, is_caseless):
            yield end
            start = mark.end()


def _ends(text: str, start: int, mark: re.Match[str], is_caseless: bool) -> bool:
    marks, closers, openers, following = mark.groups()
    *earlier, word = text[max(start, mark.start() - 40) : mark.start()].rsplit(" ", 2)
    word = word if word.isalnum() else _BEFORE_WORD.sub("", word, count=1)
    is_lower = following[0].islower() and following.islower() and "(" not in openers  # unlike "iPhone"
    if following[0] in ",;:.)]" or ("(" in openers and _ASIDE_OF_WORD.match(following)):
        return False
    if marks == "." and (is_sure := _after_abbreviation(earlier, word, closers, following)) is not None:
        return is_sure
    if marks.count(".") in (2, 3) or marks == "…":
        return opens_sentence(following) and following != "I"
    if is_lower:
        return not closers and (is_caseless or (marks == "." and following in _SUBJECTS))
    if marks[-1] == ".":
        return True
    if closers and _SPEAKER.match(text, mark.end()) and (following == "I" or not opens_sentence(following)):
        return False
    if not word.istitle() or '"' in openers:
        return True
    # After a capitalised word, the mark may be part of a name: "Yahoo! Mail".
    first = text[start : start + 10].lstrip("\"'").split(" ")[0].lower()
    is_likely = not earlier or first in _EXPECTED.get(marks[-1], ()) or opens_sentence(following)
    return is_likely and not _REST_OF_TITLE.match(text, mark.end())


def _after_abbreviation(earlier: list[str], word: str, closers: str, following: str) -> bool | None:
    """Whether the word's full stop ends the sentence too. None if the word is no abbreviation."""
    if word in _LEADING:
        return bool(closers) and opens_sentence(following)
    lower, before = word.lower(), earlier[-1].lower() if earlier else ""
    if lower in _BEFORE_NUMBERS and following[0].isdigit():
        return False
    is_letter = len(word) == 1 and word.isalpha()
    if not (is_letter or lower in _ABBREVIATIONS or _ABBREVIATED.fullmatch(word)):
        return None
    is_label = before in _LETTERED if word.isupper() else before[-1:].isdigit() and word.islower()  # "60 m"
    return opens_sentence(following) or (
        ((is_letter and is_label) or lower == "etc") and following[0].isupper()
    )
