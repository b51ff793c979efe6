"""One grammar for dates and quantities, whether in a sentence or among a slot's examples."""

import re

# The kinds of word. Each is a letter, so that a sentence's words spell a string for expressions to read.
ENTITY, DATE, QUANTITY, RANK, DIRECTION = "E", "D", "Q", "R", "W"
NAME, PERIOD, DEMONYM, NOUN, ADJECTIVE = "N", "T", "G", "n", "j"
NOMINAL = ENTITY + DATE + QUANTITY + RANK + DIRECTION + NAME + PERIOD + DEMONYM + NOUN + ADJECTIVE

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
MONTHS = _MONTHS.split("|")
_QUALIFIERS = (
    r"about|approximately|approx\.?|around|roughly|nearly|almost|just over|just under|over|under|some|circa"
    r"|ca?\.|an estimated|more than|less than|fewer than|up to|at least|at most|close to|~"
)
_NUMBER_WORDS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
NUMBER_WORDS = _NUMBER_WORDS.split()
_UNITS = r"""
    (?:kilo|centi|milli|micro|nano)?(?:met(?:re|er)|gram(?:me)?|lit(?:re|er)|watt)s?
    (?:kilo|mega|giga|tera)(?:watt|byte|hertz|tonne)s? km/h m/s [kcmµn]?m[²³23]? [km]?g m?l mi ft yd
    in\.?(?=\s*[(),]) lbs? oz ha [kmg]wh? [kmgt]b [kmg]?hz b?hp cc rpm kn mph miles? f(?:ee|oo)t inch(?:es)?
    yards? acres? hectares? pounds? ounces? ton(?:ne)?s? knots? gallons? horsepower volts? degrees? °\s?[cf]?
    % percent per\scent dollars? euros? stars? light[-\s]years? seconds? minutes? hours? days? weeks? months?
    years?"""

_DASH = r"\s?[-–—/]\s?"
_MONTH = rf"(?:(?:{_MONTHS})\b|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_DAY = r"[0-3]?\d(?:st|nd|rd|th)?(?!\w)"
_ERA = r"\s?(?:BCE?|CE|AD|AH|B\.C\.(?:E\.)?|A\.D\.)(?!\w)"
_OTHER_STYLE = r"(?:\s?[\[(][^\])]{0,25}?[ON]\.\s?S\.[^\])]{0,25}[\])])?"
_YEAR = r"(?:1\d|20)\d\d(?!\d|[.,]\d)"
_NTH = r"first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th"
_ORDINAL = rf"(?:(?:\w+ty-)?(?:{_NTH})|\d+(?:st|nd|rd|th))"
_STAGE = r"(?:(?:early|mid|late|spring|summer|autumn|fall|winter)(?:\sof)?[-\s])?"
_DATE = rf"""
    \d{{4}}-[01]\d-[0-3]\d | \d{{4}}/\d\d?/\d\d? | \d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:\d{{4}}|(?<=/)\d\d)
  | \d\d?-{_MONTH}-\d{{4}}
  | (?: {_DAY}(?:{_DASH}{_DAY})?\s(?:of\s)?{_MONTH} | {_MONTH}\s{_DAY}(?:{_DASH}{_DAY}(?!\s{_MONTH}))?
      | {_STAGE}{_MONTH} )
    {_OTHER_STYLE} (?: (?:\s?,\s?|\s|\sof\s) (?: \d{{1,4}}{_ERA} | \d{{3,4}}(?!\w) ) )?
  | {_STAGE}{_ORDINAL}(?:{_DASH}{_ORDINAL})?[-\s](?:centur(?:y|ies)|millennium)(?:{_ERA})?
  | \d{{1,4}}(?:{_DASH}\d{{1,4}})?{_ERA} | (?:AD|A\.D\.)\s\d{{1,4}}
  | {_STAGE}{_YEAR}(?:'?s|[-–—/](?:{_YEAR}|\d\d?(?!\d|\s{_MONTH})))?(?![-–]\d{{3}})"""
_FRACTION = r"(?:\s?[½¼¾⅓⅔⅛]|\s\d[/⁄]\d)"
_SPACED = r"\d{1,3}(?:[^\S\n]\d{3})+(?![\w,.]?\d)"  # "32 500"
FIGURES = rf"(?:[-−](?=\d))?(?:{_SPACED}|\d+(?:[.,:]\d+)*{_FRACTION}?|[½¼¾])"
_SPELLED = rf"(?:{'|'.join(NUMBER_WORDS)})\b"
_SCALE = r"(?:\s(?:hundred|thousand|[mb]illion|trillion|dozen|crore|lakh)\b|bn\b)*"
_NUMBER = rf"(?:(?:US|[ACS]|HK|NZ)?[$£€¥₹]\s?)?(?:{FIGURES}|{_SPELLED}(?:-{_SPELLED})?){_SCALE}\+?"
_UNIT = (
    rf"(?:[-\s]?(?:(?:square|cubic|sq\.?|nautical|metric|long|short)\s)?(?:{'|'.join(_UNITS.split())})(?!\w))"
)
_QUANTITY = rf"""
    \d\d?(?:[:.]\d\d)?\s?[ap](?:\.m\b\.?|m\b) |
    (?: between\s(?!{_YEAR}){_NUMBER}\sand\s | (?:no\.|number|\#)\s? )?
    {_NUMBER} (?: {_UNIT}?(?:{_DASH}|\s(?:to|out\sof|by|x|×)\s
                              |\s(?:of|in)\s(?!{_YEAR})(?=\d+(?![\d,.]*\s\w))){_NUMBER} ){{0,6}}
    (?: {_UNIT}
        (?: ,?\s(?:and\s)?\d+\s?(?:in|inch(?:es)?|oz|ounces|minutes|seconds)\b(?!\s\d)
          | (?:/|\sper\s)\w+ )? )?"""
_QUALIFIER = rf"(?:(?P<qualifier>{_QUALIFIERS})\s?)?".replace(" ", r"\s")
# A year is no count of units: "2000 km".
VALUE = re.compile(
    rf"{_QUALIFIER}(?:(?P<{DATE}>{_DATE})(?!{_UNIT}|\w)|(?P<{QUANTITY}>{_QUANTITY})(?!\w))",
    re.IGNORECASE | re.VERBOSE,
)
OPENS_VALUE = re.compile(
    rf"[-−~#]?(?:\w{{0,2}}[$£€¥₹]|[\d½¼¾])|(?:early|mid|late)-\d|(?:{_SPELLED}|{_MONTH}|{_ORDINAL}|[~#]|no\.?|number|between|a\.?d\.?"
    rf"|early|mid|late|spring|summer|autumn|fall|winter|{re.sub(r' [a-z]+', '', _QUALIFIERS)})$",
    re.IGNORECASE,
)
RANKING = re.compile(rf"{_ORDINAL}(?:-\w+)?|last|final|sole|only|best|worst", re.IGNORECASE)
COMPASS = re.compile(r"(?:(?:north|south|east|west)[- ]?){1,3}")
_SUPERLATIVE = re.compile(r"most \S+|[a-z]{3,}(?<![rw])est")
_DEMONYM = re.compile(r"[A-Z][a-z]+(?:an|ish|ese|ch|i|ic|ss|ek|sh)")


def kind_of(text: str) -> str:
    """The kind of a value for which there is no parse. A single name may pass for a demonym."""
    if match := VALUE.fullmatch(text):
        return DATE if match[DATE] else QUANTITY
    if text.islower() and (RANKING.fullmatch(text.split(" ")[0]) or _SUPERLATIVE.fullmatch(text)):
        return RANK
    if COMPASS.fullmatch(text):
        return DIRECTION
    return DEMONYM if _DEMONYM.fullmatch(text) else NOUN if text[:1].islower() else NAME
