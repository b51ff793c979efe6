"""English's closed classes of words, and a stemmer that treats a sentence and a typed pattern alike."""

import re
from functools import lru_cache


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def word_table(lines: str) -> dict[str, str]:
    """Read `value: key key, value: key`."""
    entries = (entry.split(":") for entry in lines.split(","))
    return {key: value.strip() for value, keys in entries for key in keys.split()}


PREPOSITIONS = word_set("""
    aboard about above across after against along alongside amid among amongst around as at atop before behind
    below beneath beside between beyond by despite down during except for from in including inside into like
    near of off on onto opposite out outside over per since through throughout till to toward towards under
    until up upon via with within without""")
PARTICLES = word_set("up out down off along")
TEMPORALS = word_set("from to until since between and of by after before during around through") | {"as of"}
LOCATIVES = word_set("in at near within from to into across throughout outside around on")
POSSESSIVES = word_set("his her its their")
DETERMINERS = word_set("a an the this these") | POSSESSIVES
RELATIVES = word_set("who which that")
NEGATIONS = word_set("not n't never neither nor no")
NOTHINGS = word_set("nothing none nobody nowhere")
BE = word_set("be is 's are was were been being am")
AUXILIARIES = BE | word_set("has have had having do does did can will would may")
DOUBTS = word_set("might could should allegedly falsely wrongly mistakenly erroneously almost nearly")
ADVERBS = word_set("also best well better now then later often first still once sometimes most perhaps")
HEDGES = word_set("about approximately around roughly nearly almost over some circa c. ca.")
LONG_HEDGES = frozenset(["more than", "less than", "fewer than", "up to", "at least", "close to"])
# Two words that act as one preposition.
LONG_PREPOSITIONS = frozenset(
    ["according to", "due to", "prior to", "such as", "because of", "together with", "close to"]
)
# Verbs that say little without their object.
LIGHT_VERBS = word_set("""
    be have make take do get give go come begin remain see put set keep hold use spend start continue
    follow mark receive win earn reach gain enjoy leave become apply name consider form""")
# Verbs that hand their subject on to the next verb: "began writing", "went on to win".
PHASE_VERBS = word_set("begin start continue go manage")
# These tell of a state, so their reduced clauses are in the present: "a moth found in Peru".
STATIVE_VERBS = word_set(
    "know base locate situate own operate call refer set find headquarter use serve consider"
)
# Nouns whose number is no year: "a population of 1950".
MEASURES = word_set("""
    population area length height elevation altitude depth width weight capacity total average enrollment
    enrolment""")
# Nouns that say little without their "of", and modifiers that say little at all.
PARTITIVES = word_set(
    "one part parts number variety range types much most many some all more few several half none rest"
)
# Nouns that introduce a name, which need not be capitalised: "by the trade name aspirin".
NAMING_NOUNS = word_set("name names nickname")
VAGUE = word_set("""
    many several numerous various other few more most such own important major significant notable key
    great main famous popular well-known very""")
# These stay common nouns when they are capitalised: "a Fellow of the Academy".
TITLES = word_set("""
    professor president director fellow member chairman chairwoman chair officer ceo minister secretary
    head dean governor mayor editor founder manager executive lecturer emeritus scientist bachelor master
    doctor doctorate laureate""")
MONTHS = word_set("""
    january february march april may june july august september october november december
    jan. feb. aug. sept. oct. nov. dec.""")
UNITS = word_set("""
    mm cm m km km2 km² mi ft in. g kg lb lbs oz ha % percent hundred thousand million billion millimetres
    millimeters centimetres centimeters metres meters kilometres kilometers miles mile feet foot inches inch
    yards acres hectares grams kilograms pounds tons tonnes square sq""")
NAME_SUFFIXES = word_set("inc inc. jr. sr. ltd ltd. llc llp l.p. plc co. corp.")
DASHES = word_set("- – — − --")
YEAR = re.compile(r"(?:mid-)?(?:1\d|20)\d\d(?:s|[-–/]\d{2,4})?")
DAY = re.compile(r"[0-3]?\d(?:st|nd|rd|th)?(?:[-–/][0-3]?\d)?")
ORDINAL = re.compile(
    r"(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|teen|tie)th|\d(?:st|nd|rd|th))$"
)
RANK = re.compile(r"^(?:most .*|only|sole|last|final|.{3,}[^rw]est|best|newest|lowest)$")
DEMONYM = re.compile(r"(?:an|ish|ese|ch|i|ic|ss|ek|sh)$")
DIRECTION = re.compile(r"(?:(?:north|south|east|west)[- ]?){1,3}")

_IRREGULAR = word_table("""
    be: is 's are was were been being am, have: has had, do: does did done, go: goes went gone,
    become: became, begin: began begun, break: broke broken, bring: brought, build: built, buy: bought,
    choose: chose chosen, come: came, draw: drew drawn, drive: drove driven, eat: ate eaten,
    fall: fell fallen, feed: fed, fight: fought, find: found, fly: flew flown, get: got, give: gave given,
    grow: grew grown, hold: held, keep: kept, know: knew known, lead: led, leave: left, lie: lay lying,
    die: dying, lose: lost, make: made, mean: meant, meet: met, pay: paid, rise: rose risen, run: ran,
    say: said, see: saw seen, sell: sold, send: sent, shoot: shot, show: shown, sing: sang sung, sit: sat,
    speak: spoke spoken, spend: spent, stand: stood, take: took taken, teach: taught, tell: told,
    think: thought, win: won, write: wrote written""")
_ENDING = re.compile(r"(?:(?<=..)(?:(?<!e)ed|ing)|(?<=[^sui])s)$")


@lru_cache(maxsize=2**14)
def stem(word: str) -> str:
    """What the forms of a lower-cased verb or noun have in common. It need not be a word."""
    bare = word.replace(".", "")
    word = _IRREGULAR.get(word) or (_ENDING.sub("", bare) if bare.endswith(("ed", "ing", "s")) else bare)
    word = word[:-1] if word[-1:] == word[-2:-1] else word
    if len(word) < 3:
        return word
    word = word.removesuffix("e")
    return word[:-1] + "i" if word.endswith("y") else word


LIGHT_STEMS = frozenset(map(stem, LIGHT_VERBS))


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and not word.endswith(("ply", "fly")))


def looks_like_participle(word: str) -> bool:
    return word == "born" or word.endswith("ed") or (word in _IRREGULAR and word not in AUXILIARIES)


def past_tense(verb: str) -> str:
    forms = [form for form, lemma in _IRREGULAR.items() if lemma == verb and not form.endswith(("s", "ing"))]
    return forms[-1] if forms else re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + (
        "es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"
    )
