"""Numbers by which a column of dates or quantities sorts."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import islice

from eatm.english.normal_forms import UNIT_SIZES, Amount, amount_of, iso_date

_SAMPLE = 40  # values, which decide whether a column's others are worth reading
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_ISO_DAY = re.compile(r"[0-9]{4}-[01][0-9]-[0-3][0-9](?=$|[T ][0-9])")
_YEAR = re.compile(r"\b[12][0-9]{3}(?![0-9])")

Meaning = str | Amount  # an ISO date, or a quantity


def sort_keys(values: Collection[str], known: Mapping[str, Meaning]) -> tuple[str, dict[str, float]]:
    """The column's kind, "date", "number" or "text", and a key for each value of that kind.

    `known` saves reading a value again, which would take most of the time that a page needs.
    """
    sample = list(islice(values, 0, None, len(values) // _SAMPLE + 1))
    dates = sum(_date(value, known) is not None for value in sample)
    amounts = sum(_amount(value, known) is not None for value in sample)
    if 2 * max(dates, amounts) < max(len(sample), 1):
        return "text", {}
    if dates >= amounts:
        return "date", {value: year for value in values if (year := _year(value, known)) is not None}
    return "number", _in_one_unit({value: one for value in values if (one := _amount(value, known))})


def _date(value: str, known: Mapping[str, Meaning]) -> str | None:
    if isinstance(date := known.get(value), str):
        return date
    return day[0] if (day := _ISO_DAY.match(value)) else iso_date(value)


def _amount(value: str, known: Mapping[str, Meaning]) -> Amount | None:
    if isinstance(amount := known.get(value), Amount):
        return amount
    return Amount(float(value), None) if _PLAIN_NUMBER.fullmatch(value) else amount_of(value)


def _year(value: str, known: Mapping[str, Meaning]) -> float | None:
    """With month and day as decimals. A range or a decade sorts by its first year."""
    if _PLAIN_NUMBER.fullmatch(value):
        return float(value)
    if date := _date(value, known):
        return float(f"{date[:4]}.{date[5:7]}{date[8:]}")
    return int(year[0]) if (year := _YEAR.search(value)) else None


def _in_one_unit(amounts: Mapping[str, Amount]) -> dict[str, float]:
    """The commonest, as that is what a user means by "> 100". What does not convert keeps its number."""
    units = Counter(amount.unit or "" for amount in amounts.values())
    kind, size = UNIT_SIZES.get(max(units, key=units.__getitem__), ("", 1))
    factors = {unit: own_size / size for unit, (own_kind, own_size) in UNIT_SIZES.items() if own_kind == kind}
    return {value: amount.number * factors.get(amount.unit or "", 1) for value, amount in amounts.items()}
