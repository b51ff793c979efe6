"""Where a name goes on past a small word, and where a capital makes no name."""

import re
from collections.abc import Sequence

from eatm.english import lexicon
from eatm.english.clauses.letters import CAPITAL, LINK, MODIFYING, OF, REST
from eatm.english.value_grammar import DEMONYM, ENTITY, NAME, NOUN, PERIOD
from eatm.text.parse import Token

_NAMING_VERBS = lexicon.word_set("know refer call rename found establish title release")
_TITLE_LINKS = lexicon.word_set("a an and at for from in on the to")
_LINKS = _TITLE_LINKS | lexicon.NAME_PARTICLES | {"of", "or", ",", "'s"}
_SUBJECT_MATTER = re.compile(r"(?:ics|try|logy|nomy|cine|ture|ence|tion|ring)$|^Best$")
_AFTER_NOUN_AND = re.compile(r"n[,c]+[jR]*C+$")  # the letters of "chairman and former CEO"
_AFTER_OF = re.compile(r"[oi]d?C+(?:iC+)?$")  # those of "of the Arts", and "for Birds, Bees"
_NUMBERING = re.compile(r" (?:of .*|[IVX\d]+|One|Two)$")
_MOST_LINKS = 3


def mark_name(tokens: Sequence[Token], letters: list[str], first: int, past: int) -> None:
    """For a run of capitals, mark what links it to the next, or else turn an office into common nouns."""
    if past + 1 >= len(tokens) or tokens[past].word not in _LINKS:
        return
    if tokens[past].word in ("of", "at", "for", "to", "and", "in") and _is_office(
        tokens, letters, first, past
    ):
        letters[first:past] = NOUN * (past - first)
    elif CAPITAL in (ahead := letters[past + 1 : past + 1 + _MOST_LINKS]):
        following = past + 1 + ahead.index(CAPITAL)
        links = [token.word for token in tokens[past:following]]
        if links in (["of"], ["of", "the"]):
            letters[past] = OF if _is_of_name(tokens, first, past - 1, following) else letters[past]
        elif _is_linked(tokens, letters, first, past, links):
            letters[past:following] = LINK * len(links)


def _is_office(tokens: Sequence[Token], letters: list[str], first: int, past: int) -> bool:
    """What the entity is, or serves as, is a common noun despite its capital: "a Fellow of the Academy"."""
    index, token, has_of = past - 1, tokens[past - 1], tokens[past].word == "of"
    if has_of and _AFTER_NOUN_AND.search("".join(letters[max(0, first - 5) : past])):
        return True  # "chairman and CEO of"
    if not (
        has_of or not token.ner or any(one.word in ("a", "an") for one in tokens[max(0, first - 2) : first])
    ):
        return False
    while token.dep == "conj" and token.head < index:
        token, index = tokens[token.head], token.head
    governor = tokens[token.head]
    if governor.word == "as":
        governor = tokens[governor.head]
    elif token.dep not in ("attr", "oprd"):
        return False
    subjects = (letters[at] for at in range(index) if tokens[at].dep.startswith("nsubj"))
    return governor.lemma not in _NAMING_VERBS and next(subjects, "") in (ENTITY, REST)


def _is_of_name(tokens: Sequence[Token], first: int, last: int, following: int) -> bool:
    """As in "University of Tartu", but not "Ida Voss of Oslo" or "Lind Prize of the Academy"."""
    token, after = tokens[last], tokens[following]
    is_proper = token.ner[2:] in ("PERSON", "GPE", "LOC") and tokens[first - 1].word != "the"
    is_whole = token.ner[:1] == "I" and after.ner[:1] == "B" and (following > last + 2 or is_proper)
    is_long = any(one.word[0].isupper() for one in tokens[following + 1 : following + 2])
    is_whole |= last - first > 1 and following > last + 2 and is_long  # unlike "of the Philippines"
    is_modifier = after.dep in MODIFYING and tokens[after.head].word.islower()
    return not (is_whole or is_modifier or token.ner.endswith("NORP"))


def _is_linked(tokens: Sequence[Token], letters: list[str], first: int, past: int, links: list[str]) -> bool:
    following = past + len(links)
    before, after = tokens[past - 1], tokens[following]
    ahead = "".join(
        "&" if one.word == "&" else letters[at] for at, one in enumerate(tokens[following:][:8], following)
    )
    if links == [","]:
        is_firm = past - first == 1 and re.match("C(?:,C)*&C", ahead)  # "Wexley, Dunmore & Pratt"
        is_topic = (
            re.match("C(?:,C)*,?cC", ahead) and letters[first - 1] == LINK and not after.ner.endswith("GPE")
        )
        return after.word.lower() in lexicon.NAME_SUFFIXES or bool(is_firm or is_topic)
    if links == ["&"]:  # not between the last two of a list of people
        return not (past - first > 1 and ahead.startswith("CC") and letters[first - 1] == ",")
    if links == ["and"]:
        is_last = all(one.word != "of" for one in tokens[following : following + 3])
        is_topic = _AFTER_OF.search("".join(letters[:past])) and after.ner[2:] not in ("GPE", "PERSON", "LOC")
        # A word shares the end of a longer name: "the Marlby and Eastern Railway", "Central and South Asia".
        is_pair = (
            past - first == 1
            and ahead.startswith("CC")
            and (tokens[first - 1].word == "the" or "JJ" in (before.tag, tokens[first - 1].tag))
        )
        return after.word.lower() in lexicon.FIRM_ENDINGS or bool(
            is_pair or (is_last and is_topic and after.ner[:1] != "B")
        )
    if lexicon.NAME_PARTICLES.issuperset(links) or (links == ["'s"] and after.ner[:1] == "I"):
        return True
    is_topic = links in (["for"], ["in"], ["on"]) or (links == ["or"] and letters[first - 1] == LINK)
    if is_topic and _SUBJECT_MATTER.search(after.word) and "GPE" not in after.ner:
        return not before.ner.endswith(("PERSON", "GPE"))  # "Prize in Physics"
    is_one_entity = after.ner in ("I-WORK_OF_ART", "I-LAW") or (
        after.ner[:1] == "I" and links[0] in ("for", "the")
    )
    return is_one_entity and _TITLE_LINKS.issuperset(links)


def kind_of_name(text: str, last: Token) -> str:
    """A war or a feast is a time, and no place."""
    head = (_NUMBERING.sub("", text) if " " in text else text).rpartition(" ")[2]
    if (
        (head.lower() in lexicon.PERIODS and not head.isupper())
        or (last.ner.endswith("DATE") and (last.ner[0] == "I" or "day" in head))  # but "Niger" passes for one
        or (last.ner == "I-EVENT" and " " in text)
    ):
        return PERIOD
    is_adjective = head == text and last.tag == "JJ"
    return (
        DEMONYM if is_adjective or (last.ner.endswith(("NORP", "LANGUAGE")) and text.count(" ") < 3) else NAME
    )
