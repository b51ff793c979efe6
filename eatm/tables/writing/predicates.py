"""A wording with its values, as a clause whose entity is still to be named."""

import re

from eatm.english import lexicon
from eatm.english.articles import article_odds, indefinite
from eatm.english.clauses.clause import ENT
from eatm.english.morphology import past_tense, plain_form, plural, plural_verb
from eatm.tables.writing.covering import Cast
from eatm.tables.writing.moulds import MODIFIER, PHRASE, REGION
from eatm.tables.writing.persona import Persona
from eatm.tables.writing.spelling_out import has_day, is_address, spell_out

ENTITY = "\x00"  # for ENT, which a value may hold too

_ARTICLE = re.compile(r"(?<!\S)([Aa])n? $")
_POSSESSIVE = re.compile(r"(?<= )(?:his|her|its|their) (?=(\w*))")
_PRESENT = re.compile(
    rf"(?P<subject>{ENT}(?:'s [\w -]+?)? (?:\w+ly |also |now )?)(?P<verb>\w+s|are)\b(?<!was)"
)
_PERFECT = re.compile(r" (?:been|(?P<verb>[a-z]+ed))\b")
_TIMELESS = re.compile(
    rf"{ENT} is (?:\w+[ -])?(?:known|regarded|considered|remembered|noted|credited|buried)\b"
)
_ONE_PART = re.compile(rf"(?P<owner>The |{ENT}'s )(?P<noun>[a-z ]*[a-rt-z]) (?P<verb>is|was) ")
_COUNTED = re.compile(r"(?<=^ )(?:[a-z]{3,}s|children|people|men|women)\b")
_VERB = re.compile(r"(?<=^ )[a-z]+s\b")
_ENDS_IN_YEAR = re.compile(r"\d, \d{3,4}$")
_PASTS = {"is": "was", "are": "were"}


def realise(cast: Cast, persona: Persona, source: str) -> str:
    """It ends in a comma if it needs one where the sentence goes on, as after "May 4, 1950"."""
    mould = cast.mould
    owning = persona.owning(persona.pronoun) if persona.pronoun else ""
    opening, *literals = (_owned(literal, owning) for literal in mould.literals)
    opening = _in_tense(opening, persona, mould.is_defining)
    if (
        (part := _ONE_PART.fullmatch(opening))
        and literals
        and len(cast.values.get(mould.gaps[0].field, ())) > 1
    ):
        opening = f"{part['owner']}{plural(part['noun'])} {plural_verb(part['verb'])} "
    text = opening.replace(ENT, ENTITY)
    for gap, after in zip(mould.gaps, (one.replace(ENT, ENTITY) for one in literals), strict=True):
        if not (values := cast.values.get(gap.field)):
            text = text.removesuffix(", ") + after if gap.role == REGION else _followed_by(text, after[1:])
            continue
        noun = "".join(after.split()[:1]) if gap.role == MODIFIER else ""
        values = [one for one in values if one != noun] or values
        value = spell_out(values, gap, source, owning)
        if gap.type == "date" and gap.role == PHRASE and text.endswith((" in ", " on ")):
            text = text[:-3] + ("on " if has_day(value) else "in ")
        if is_address(value, gap) and text.endswith(" in "):
            text = f"{text[:-3]}at "
        if value.split()[-1] == noun:
            after = after.removeprefix(f" {noun}")  # "a rock band band"
        if gap.role == MODIFIER and value in ("1", "one"):
            after = _COUNTED.sub(lambda noun: plain_form(noun[0]), after)
        if not text and values[1:]:  # "{founder} owns ENT"
            after = _VERB.sub(lambda verb: plural_verb(verb[0]), after)
        is_region = gap.role == REGION or (gap.type == "place" and not values[1:] and ", " in value)
        is_aside = is_region or (gap.role == PHRASE and bool(_ENDS_IN_YEAR.search(value)))
        text = _followed_by(text, value + "," * (is_aside and not after.startswith(",")) + after)
    return text


def _owned(literal: str, owning: str) -> str:
    """A learned pattern has "their" for anyone's. Without a pronoun, it "began a career" or "did work"."""

    def determiner(found: re.Match[str]) -> str:
        is_counted = found[1] and found[1] != "work" and article_odds(found[1], "have")[0] > 0
        return f"{owning or (indefinite(found[1]) if is_counted else '')} ".lstrip()

    return _POSSESSIVE.sub(determiner, literal)


def _followed_by(text: str, words: str) -> str:
    article = _ARTICLE.search(text) if words else None
    return f"{text[: article.end(1)]}{indefinite(words)[1:]} {words}" if article else text + words


def _in_tense(opening: str, persona: Persona, is_defining: bool) -> str:
    """The present tense is for the living, and for what stays true of the dead."""
    if not persona.is_person or _TIMELESS.match(opening):
        return opening
    if persona.is_alive:
        return opening.replace(f"{ENT} was ", f"{ENT} is ", 1) if is_defining else opening
    present = _PRESENT.match(opening)
    if not present or (persona.is_alive is None and "'s" in present["subject"]):
        return opening
    subject, verb, rest = present["subject"], present["verb"], opening[present.end() :]
    if verb == "has" and (perfect := _PERFECT.match(rest)):
        return subject + (perfect["verb"] or "was") + rest[perfect.end() :]
    is_verb = verb in lexicon.AUXILIARIES or "'s" not in subject
    return subject + (_PASTS.get(verb) or past_tense(plain_form(verb))) + rest if is_verb else opening
