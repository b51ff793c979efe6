"""The headings under which reference works put things of any kind, and the words that suggest each."""

from eatm.patterns.clauses.english import UNITS, word_set, word_table

OPENING = "overview"  # a description's first sentence

TOPIC_OF_WORD = word_table("""
    awards: award prize medal nominate nomination honor honour recipient laureate,
    birth: bear born birth birthplace,
    career: career appoint appointment join retire employ hire promote resign professor president chairman,
    construction: build construct construction architect renovate rebuild demolish,
    contents: contain consist comprise,
    death: die death bury funeral,
    diet: feed eat prey diet,
    education: educate education graduate degree attend phd ph.d. doctorate bachelor diploma thesis,
    family: marry marriage divorce son daughter father mother wife husband brother sister parent,
    habitat: habitat native endemic inhabit,
    history: history originally formerly founded founding establish rename century,
    location: locate location situate lie north south east west northeast northwest southeast southwest,
    membership: member membership fellow fellowship,
    names: name nickname alias,
    ownership: own owner ownership acquire acquisition purchase buy merge merger subsidiary,
    population: population inhabitant census,
    production: produce producer production,
    products: product manufacture,
    publications: publish publication author book,
    reception: reception review critic acclaim praise,
    release: release premiere reissue,
    research: research discover discovery theory experiment,
    residence: reside residence settle emigrate,
    roles: role starred starring portray,
    sales: sell sale copy gross,
    size: size height width tall weigh centimeter centimetre cm mm,
    story: story plot protagonist""")

# Nouns that would say nothing as a heading.
UNTELLING = UNITS | word_set("""
    year time day month number part one way thing type kind lot end age today other world person man woman""")
