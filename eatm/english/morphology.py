"""The forms of English words: what they share, and how one is made from another."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from eatm.english.lexicon import ADVERBS, word_set, word_table

# The past participle comes last.
_IRREGULAR = word_table("""
    die: dying, lie: lying,
    be: is 's 're are am being was were been, have: has had, do: does did done, go: goes went gone,
    bear: bore borne born, become: became, begin: began begun, bind: bound, break: broke broken, breed: bred,
    bring: brought, build: built, burn: burnt, buy: bought, catch: caught, choose: chose chosen, come: came,
    deal: dealt, dig: dug, draw: drew drawn, drive: drove driven, eat: ate eaten, fall: fell fallen,
    feed: fed, fight: fought, find: found, flee: fled, fly: flew flown, get: got, give: gave given,
    grow: grew grown, hang: hung, hide: hid hidden, hold: held, keep: kept, know: knew known, lay: laid,
    lead: led, leave: left, lend: lent, lose: lost, make: made, mean: meant, meet: met,
    oversee: oversaw overseen, pay: paid,
    rebuild: rebuilt, remake: remade, ride: rode ridden, rise: rose risen, run: ran,
    say: said, see: saw seen, seek: sought, sell: sold, send: sent, shoot: shot, show: shown,
    sing: sang sung, sink: sank sunk, sit: sat, speak: spoke spoken, spend: spent, spin: spun, stand: stood,
    steal: stole stolen, strike: struck, swim: swam swum, take: took taken, teach: taught, tell: told,
    think: thought, throw: threw thrown, undergo: underwent undergone, wear: wore worn, win: won,
    overtake: overtook overtaken, rewrite: rewrote rewritten, undertake: undertook undertaken,
    withdraw: withdrew withdrawn, write: wrote written""")
_UNCHANGED = word_set("set put cut hit split cast broadcast run spread read cost shut quit let")
# Nouns for events that no suffix makes from their verbs.
EVENT_NOUNS = word_table("birth: bear, death: die, sale: sell, marriage: marry, burial: bury, flight: fly")
DIMENSIONS = word_table("length: long, height: high tall, width: wide, depth: deep, age: old, distance: away")
_PLAIN_FORMS = word_table(
    "have: has, do: does, go: goes, child: children, person: people, man: men, woman: women"
)
_VERBS_OF_EVENTS = {noun: verb for verb, noun in EVENT_NOUNS.items()}
_PLURAL = re.compile(r"(?<=.[^sui])s$")
_PARTICIPLE = re.compile(r"(.*[aeiouy].*?)(?:(?<!e)ed|ing)$")
_VERBAL_ENDINGS = "ion: ation: al: ment: ure:e ance: y: ition:ish ication:ish tion:e sition:re ication:y"
_DOUBLING = re.compile(r"(?:^|-)[^aeiou]*[aeiou][bdgmnprt]$|(?:[es]fer|[bdmr]mit|cur|pel|trol)$")
_AGENT = re.compile(r"(?<=\w{3})[eo]rs?$")
_EVENT_SUFFIXES = ("ion", "ation", "ition", "ure", "y", "")


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """What a word's inflections have in common, which need not be a word. A compound comes apart."""
    parts = re.split(r"[-\s]+", word.lower().replace(".", "").strip("-")) if len(word) > 1 else [word.lower()]
    return " ".join(map(_stem, parts))


def _stem(word: str) -> str:
    if word in ("have", "has", "had", "having"):
        return "have"
    word = _PLURAL.sub("", _IRREGULAR.get(word, word))
    word = _PARTICIPLE.sub(r"\1", word)
    if len(word) < 3:
        return word
    word = re.sub("(?<=..)e+$|(?<=.)eed$", "", word)
    return re.sub("y$", "i", re.sub(r"(?<=.)([^\W\d])\1$", r"\1", word))


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and not word.endswith(("ply", "fly", "mily", "dly")))


def is_past(word: str) -> bool:
    """Whether it could be a past tense or a past participle."""
    word = word.rpartition("-")[2]
    return (
        word.endswith("ed") or word in _UNCHANGED or (word in _IRREGULAR and not word.endswith(("s", "ing")))
    )


def past_tense(verb: str) -> str:
    forms = (form for form, lemma in _IRREGULAR.items() if lemma == verb and is_past(form))
    doubled = verb + verb[-1] if _DOUBLING.search(verb) else verb
    regular = re.sub(r"(?<=[^aeiou])y$", "i", doubled).removesuffix("e") + "ed"
    return verb if verb in _UNCHANGED - {"run"} else next(forms, regular)


def participle(verb: str) -> str:
    forms = [form for form, lemma in _IRREGULAR.items() if lemma == verb and is_past(form)]
    if not forms and is_past(verb) and not verb.endswith("eed"):
        return verb  # the parser has left it as it was
    return verb if verb in _UNCHANGED else forms[-1] if forms else past_tense(verb)


def gerund(verb: str) -> str:
    doubled = verb + verb[-1] if _DOUBLING.search(verb) else verb
    return re.sub("(?<=.[^eoy])e$", "", re.sub("ie$", "y", doubled)) + "ing"


def third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    ending = "es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ending


def plural(noun: str) -> str:
    return third_person(noun) if noun not in ("be", "have") and not noun.endswith("o") else f"{noun}s"


def plain_form(word: str) -> str:
    """Of a verb's third person, or a noun's plural."""
    if word in _PLAIN_FORMS:
        return _PLAIN_FORMS[word]
    return re.sub(r"(?<=\w\w)ies$", "ys", re.sub(r"(?<=ss|sh|ch|.x)es$", "s", word)).removesuffix("s")


def plural_verb(verb: str) -> str:
    return {"is": "are", "was": "were"}.get(verb) or plain_form(verb)


def verb_of_agent(noun: str) -> str | None:
    """The stem of what a "founder" or a "director" does."""
    base = _AGENT.sub("", noun)
    return None if base == noun else stem(f"{base}ing")


def verbs_of_event(noun: str) -> list[str]:
    """The stems that the verb behind "birth", "launch" or "completion" may have."""
    endings = (pair.split(":") for pair in _VERBAL_ENDINGS.split())
    verbs = (noun.removesuffix(ending) + verbal for ending, verbal in endings if noun.endswith(ending))
    return list(dict.fromkeys(map(stem, [_VERBS_OF_EVENTS.get(noun, noun), *verbs])))


def agent_nouns(verb: str) -> list[str]:
    """How the noun for a verb's doer may be spelled. Only a corpus can tell which exists."""
    base = verb.removesuffix("e")
    return [f"{base}er", f"{base}or", f"{verb}{verb[-1]}er"]


@lru_cache(maxsize=2**12)
def event_nouns(verb: str) -> Sequence[str]:
    """Likewise, for its event."""
    bases = dict.fromkeys([verb, verb.removesuffix("e"), re.sub("sh$", "c", verb), re.sub("ce$", "ct", verb)])
    derived = [base + suffix for suffix in _EVENT_SUFFIXES for base in bases if suffix or base == verb]
    return [EVENT_NOUNS[verb]] if verb in EVENT_NOUNS else derived


def attested(spellings: Sequence[str], nouns: Container[str]) -> str | None:
    """The first that is among a corpus's `nouns`. A lone one is irregular, and certain."""
    return next((noun for noun in spellings if noun in nouns or len(spellings) == 1), None)
