"""What a date or a quantity stands for, however it is spelled."""

import datetime
import re
import unicodedata
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from eatm.english.lexicon import word_table
from eatm.english.value_grammar import DATE, FIGURES, MONTHS, NUMBER_WORDS, QUANTITY, VALUE

_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(MONTHS, 1)}
_DAY, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<year>\d{3,4})"
_MONTH, _GAP = r"(?P<month>[a-z]{3,9})\.?", r"(?:\sof\s|[-,\s]+)"
_LAYOUTS = [
    re.compile(layout)
    for layout in (
        r"(?P<year>(?:1\d|20)\d\d)",
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:[t\s]\d\d:\d\d\S*)?",
        r"(?P<year>\d{4})-(?P<month>\d\d)",
        r"(?P<month>\d\d?)/(?P<year>\d{4})",
        rf"(?:{_DAY}-)?{_MONTH}-(?P<year>\d\d)",  # as Excel writes a date
        rf"{_DAY}\s{_MONTH}\s(?P<year>\d\d)",
        r"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>\d\d)",
        r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d\d)",
        rf"(?:(?:the\s)?{_DAY}{_GAP})?{_MONTH}{_GAP}{_YEAR}",
        rf"{_MONTH}\s{_DAY}{_GAP}{_YEAR}",
        r"(?P<day>\d\d?)[-./](?P<month>\d\d?)[-./](?P<year>\d{4})",
        r"(?P<month>\d\d?)[-./](?P<day>\d\d?)[-./](?P<year>\d{4})",
    )
]
_CENTURIES = "19", "20", "18"

_SPELLED = dict(zip(NUMBER_WORDS, [*range(20), *range(20, 100, 10)], strict=True))
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "bn": 10**9, "trillion": 10**12}
_AMOUNT = re.compile(
    rf"(?P<currency>[a-z]{{0,2}}[$£€¥₹])?\s?(?:(?P<figures>{FIGURES})|(?P<words>[a-z]+(?:-[a-z]+ty|(?<=ty)-[a-z]+)?))"
    rf"(?P<scales>(?:\s?(?:{'|'.join(_SCALES)})\b)*)\+?[-\s]?(?P<unit>\D*|[a-z]+[23])",
    re.IGNORECASE,
)
_PLAIN_FIGURES = re.compile(
    r"(?P<whole>-?(?:\d+|\d{1,3}(?:[,\s]\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?:\.\d+)?)?"
    r"\s?(?:(?P<glyph>[½¼¾⅓⅔⅛])|(?<=\s)(?P<above>\d)[/⁄](?P<below>[1-9]))?"
)
_SYMBOLS = word_table("""
    m: metre meter, km: kilometre kilometer, cm: centimetre centimeter, mm: millimetre millimeter,
    ft: foot feet, in: inch inche, yd: yard, mi: mile, ha: hectare, acre: acre, l: litre liter,
    kg: kilogram kilogramme, g: gram gramme, t: tonne, lb: lb, pound: pound, oz: ounce, %: percent,
    s: second, min: minute, h: hour, day: day, week: week, month: month, year: year,
    $: dollar, €: euro, kW: kilowatt, MW: megawatt, hp: horsepower, kn: knot, star: star""")
_PHRASES = {
    "per cent": "%",
    "miles per hour": "mph",
    "kilometres per hour": "km/h",
    "metres per second": "m/s",
}
# Each unit in the first of its kind.
_SIZES: dict[str, dict[str, float]] = {
    "m": {
        "m": 1,
        "km": 1000,
        "cm": 0.01,
        "mm": 0.001,
        "ft": 0.3048,
        "in": 0.0254,
        "yd": 0.9144,
        "mi": 1609.344,
    },
    "m²": {"m²": 1, "km²": 1e6, "ft²": 0.09290304, "mi²": 2589988.11, "ha": 1e4, "acre": 4046.8564},
    "kg": {"kg": 1, "g": 0.001, "t": 1000, "lb": 0.45359237, "pound": 0.45359237, "oz": 0.028349523},
    "s": {"s": 1, "min": 60, "h": 3600, "day": 86400},
    "km/h": {"km/h": 1, "mph": 1.609344, "kn": 1.852, "m/s": 3.6},
    "kW": {"kW": 1, "MW": 1000, "hp": 0.7457},
}
UNIT_SIZES = {unit: (kind, size) for kind, sizes in _SIZES.items() for unit, size in sizes.items()}
_FEET_AND_INCHES = re.compile(r"(\d+)\s?(?:ft|f(?:ee|oo)t),?\s(?:and\s)?(\d+)\s?(?:in|inch(?:es)?)\.?")
_LEAST_AGREEMENT = 0.02  # however round the figures, a conversion is no further off than this


class Amount(NamedTuple):
    """`step` is what its last significant figure counts, by which it may have been rounded."""

    number: int | float
    unit: str | None
    step: float = 1

    def equals(self, other: "Amount") -> bool:
        """A bare number equals that number of any unit."""
        if (
            self.unit == other.unit
            or None in (self.unit, other.unit)
            or {self.unit, other.unit} == {"$", "US$"}
        ):
            return self.number == other.number
        (kind, size), (other_kind, other_size) = (
            UNIT_SIZES.get(one.unit or "", (one.unit, 1)) for one in (self, other)
        )
        gap = abs(self.number * size - other.number * other_size)
        rounding = max(self.step * size, other.step * other_size) / 2
        return kind == other_kind and gap <= min(rounding, _LEAST_AGREEMENT * abs(self.number * size))


def _unqualified(text: str, kind: str) -> str:
    match = VALUE.fullmatch(text := " ".join(text.split()))
    return match[kind] or text if match else text


@lru_cache(maxsize=2**14)
def possible_dates(text: str) -> tuple[str, ...]:
    """As YYYY, YYYY-MM or YYYY-MM-DD. "3/4/1950" has two, and a range or a century none."""
    text = _unqualified(text, DATE).lower()
    found = {}
    for parts in (match.groupdict() for layout in _LAYOUTS if (match := layout.fullmatch(text))):
        year, month, day = parts["year"], parts.get("month"), parts.get("day")
        number = 1 if not month else int(month) if month.isdigit() else _month_number(month)
        for century in _CENTURIES if len(year) == 2 else [""]:
            with suppress(ValueError):
                date = datetime.date(int(century + year), number, int(day or 1))
                found[date.isoformat()[: 10 if day else 7 if month else 4]] = True
    return tuple(found)


def _month_number(name: str) -> int:
    number = _MONTH_NUMBERS.get(name[:3], 0)
    return number if MONTHS[number - 1].startswith(name) else 0


def iso_date(text: str) -> str | None:
    """None unless the text is one date that can be read in one way."""
    dates = possible_dates(text)
    is_season = re.fullmatch(r"\d\d(\d\d)-(\d\d)", text)
    if is_season and int(is_season[1]) + 1 == int(is_season[2]):
        return None  # "2010-11"
    return dates[0] if len(dates) == 1 else None


@lru_cache(maxsize=2**14)
def amount_of(text: str) -> Amount | None:
    """None unless the text is one quantity. A range, a time of day and "3 out of 5" are not."""
    text = _unqualified(text, QUANTITY)
    if height := _FEET_AND_INCHES.fullmatch(text):
        return Amount(12 * int(height[1]) + int(height[2]), "in")
    match = _AMOUNT.fullmatch(text) if len(text) < 60 and _is_quantity(text) else None
    number = match and (_figures(match["figures"]) if match["figures"] else _spelled(match["words"]))
    if not match or number is None:
        return None
    unit = _symbol(match["unit"])
    if unit and (unit.replace(".", "") in ("am", "pm") or set(unit.split()) & _SPELLED.keys()):
        return None
    for scale in match["scales"].lower().split():
        number *= _SCALES[scale]
    if match["currency"]:
        if unit in ("m", "M"):  # "$5m"
            number, unit = number * _SCALES["million"], None
        unit = " ".join(filter(None, (match["currency"].upper(), unit)))
    step = 10.0 ** int(number.normalize().as_tuple().exponent)
    return Amount(int(number) if number == int(number) else float(number), unit, step)


def _is_quantity(text: str) -> bool:
    """A year may be a count as well."""
    return bool((match := VALUE.fullmatch(text)) and (match[QUANTITY] or text.isdigit()))


def _figures(text: str) -> Decimal | None:
    match = _PLAIN_FIGURES.fullmatch(text.replace("−", "-"))
    if not match:
        return None
    whole = Decimal(re.sub(r"[,\s]", "", match["whole"] or "0"))
    part = (
        unicodedata.numeric(match["glyph"])
        if match["glyph"]
        else int(match["above"] or 0) / int(match["below"] or 1)
    )
    return whole + Decimal(f"{part:.4g}").copy_sign(whole)


def _spelled(text: str) -> Decimal | None:
    parts = text.lower().split("-")
    return Decimal(sum(map(_SPELLED.__getitem__, parts))) if set(parts) <= _SPELLED.keys() else None


def _symbol(unit: str) -> str | None:
    unit = unit.strip(" .")
    unit = _PHRASES.get(unit.lower().replace("meter", "metre"), unit)
    if square := re.fullmatch(r"(?i)(?:square|sq\.?)\s(\w+)|([a-z]+)[2²]", unit):
        return f"{_symbol(square[1] or square[2])}²"
    return (
        _SYMBOLS.get(
            unit.lower().removesuffix("s"), unit.lower() if unit[1:] and unit.lower() in UNIT_SIZES else unit
        )
        or None
    )
