"""English's closed classes of words. None belongs to one category of entity."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def word_table(lines: str) -> dict[str, str]:
    """Read `value: key key, value: key`."""
    entries = (entry.split(":") for entry in lines.split(","))
    return {key: value.strip() for value, keys in entries for key in keys.split()}


PREPOSITIONS = word_set("""
    aboard about above across after against along alongside amid among amongst around as at atop before behind
    below beneath beside between beyond by despite down during except for from in including inside into like
    near of off on onto opposite out outside over per since than through throughout till to toward towards
    under until up upon via with within without""")
# With the preposition that follows, these make one: "due to".
PREPOSITION_OPENERS = word_set("according adjacent because close due instead next prior rather such together")
# After a preposition these make another one, or an adverb: "on behalf of", "in particular".
IDIOMATIC = word_set("behalf terms addition spite means order particular general fact turn honour honor")
EXEMPLIFYING = ("including", "such as")
DISTANT = word_set("away apart abroad offshore inland upstream downstream")
PARTICLES = word_set("up out down off")
LOCATIVES = word_set("in at near within from to into of on outside around across throughout")
ARTICLES = word_set("a an the this these")
POSSESSIVES = word_set("his her its their")
RELATIVES = word_set("who whom which that where")
NEGATIONS = word_set("not n't nt never neither nor no non nowhere")
UNDOING = NEGATIONS | word_set("anti ex formerly almost")  # the word after them
NOTHINGS = word_set("nothing none nobody")
BE = word_set("be is 's 're are was were been being am")
AUXILIARIES = BE | word_set(
    "has have had having do does did can ca cannot may will wo would could might should"
)
# Adverbs that do not end in -ly, for patterns, which have no tags.
ADVERBS = word_set("also best well better now then later often first still once sometimes most perhaps")
ASIDES = word_set("both either btw lol rn fyi iirc afaik tbh imo imho haha etc etc.")
REFLEXIVES = word_set("itself himself herself themselves")

# What keeps a clause from being asserted.
MOODS = word_table("""
    conditional: if unless whether lest would could might should,
    planned: will wo shall 'll,
    claimed: allegedly reportedly supposedly purportedly reputedly falsely wrongly mistakenly erroneously
        incorrectly possibly perhaps,
    denied: almost nearly without rarely seldom hardly scarcely barely""")
SUPPOSING = word_set("provided providing assuming suppose supposing imagine")
SUBORDINATORS = word_set("although though because while whilst whereas when if unless whether lest")
# What is begun or managed is done, as what is planned or refused is not: "went on to win".
IMPLICATIVES = word_set("begin start continue go manage come proceed help")
# These prepositions leave a gerund asserted: "before flowing into the sea".
FACTUAL_PREPOSITIONS = word_set("before after since upon on by for until despite")

# These say no more than "be" does of where a thing is.
PLACING_VERBS = word_set("locate situate lie sit stand position")

# Verbs that say little without their object, and nouns that would say nothing as a heading.
LIGHT_VERBS = word_set(
    "be have do make take get give go come become begin remain continue use see follow mark"
)
UNTELLING = word_set("year time day month number part one way thing type kind lot end age today other")

# What a column holds whose heading ends in one of these.
TYPES_OF_HEADINGS = word_table("""
    year: year, date: date day when born died founded opened released,
    quantity: number count amount quantity total length height width depth size weight elevation distance
        speed duration age capacity population price cost rating,
    place: place where location country region state city town address,
    organisation: organisation organization company institution, nationality: nationality citizenship""")

# Verbs of like meaning. They only make it likelier that two slots are one field: counts may still say no.
NEAR_SYNONYMS = word_table("""
    found: found establish form start, consist: consist comprise compose, contain: contain include feature,
    call: know call refer name nickname title, base: base headquarter locate situate,
    run: run operate manage, win: win receive award earn garner obtain, make: make produce manufacture,
    occur: occur find live inhabit, derive: derive take come originate, buy: buy acquire purchase,
    offer: offer provide, focus: focus specialize specialise concentrate, write: write author,
    build: build construct erect, create: create develop invent, close: close disband dissolve,
    move: move relocate emigrate, appear: appear star act, publish: publish release issue,
    depict: depict chronicle explore, complete: complete finish, consider: consider regard deem,
    beat: beat defeat, bury: bury inter, choose: choose select""")

# Nouns that only count or pick out what follows their "of".
PARTITIVES = word_set("number variety range lot total series much most many some all several")
# Modifiers that make no value.
VAGUE = word_set("""
    many several numerous various other few more most such own important major significant notable key
    great main famous popular well-known very same""")
# Alone, these leave a clause unfinished: "was able".
INCOMPLETE = word_set("""
    able unable responsible instrumental capable due likely similar subject part one first last second
    others home close prior such""")
# A name that ends in one of these is a time, not a place.
PERIODS = word_set("""
    war wars age ages era period dynasty reign century revolution renaissance depression holocaust blitz
    crusade antiquity christmas easter lent advent ramadan passover hanukkah diwali eve day""")
NAME_PARTICLES = word_set(
    "& am bin da das de del della der des di do dos du el ibn la le nad upon van von y zu"
)
NAME_SUFFIXES = word_set("inc inc. jr jr. sr. ltd ltd. llc llp l.p. plc co. corp. s.a.")
FIRM_ENDINGS = word_set("company co co. son sons partners associates brothers daughters")
