"""Any text as LaTeX that pdflatex sets without a package, and how wide it will be."""

import re
import unicodedata
from functools import cache
from itertools import groupby
from typing import NamedTuple

# Its arguments are text in a script that LaTeX's own fonts lack, and a spelling that they have.
SCRIPT_MACRO = r"\eatmscript"


class _Glyph(NamedTuple):
    """`width` is in ems of Computer Modern."""

    latex: str
    width: float
    is_stand_in: bool = False


_WIDTHS = {
    character: width
    for width, characters in {
        0.28: "il.,:;!'[]|ı",
        0.34: "fj -ł\N{NBSP}",
        0.40: "rstI()",
        0.45: "cez",
        0.50: "ago0123456789$/*?`{}\\~^_–ßø",
        0.56: 'bdhknpquvxyJS"',
        0.69: "EFLPZ",
        0.75: "wABCHNRTUVXYæ",
        0.84: "mDGKOQ#%&+<=>@±−œØ",
        0.92: "MÆ",
        1.34: "…",
    }.items()
    for character in characters
}
_OTHER_WIDTH = 1.03
_COMMANDS = (
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # after \\, these would be read as its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\`{}",
        '"': r"\texttt{\char34}",
        "–": "{--}",
        "—": "{---}",
        "‘": "{`}",
        "’": "{'}",
        "“": "{``}",
        "”": "{''}",
        "\N{NBSP}": "~",
        "…": r"\dots{}",
    }
    | {"ß": r"{\ss}", "ø": r"{\o}", "Ø": r"{\O}", "ł": r"{\l}", "Ł": r"{\L}", "ı": r"{\i}"}
    | {"æ": r"{\ae}", "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}"}
)
_SYMBOLS = {
    "±": (r"\pm", 0.78),
    "−": ("-", 0.78),
    "↑": (r"\uparrow", 0.5),
    "↓": (r"\downarrow", 0.5),
    "†": (r"^\dagger", 0.45),
    "‡": (r"^\ddagger", 0.45),
    "Δ": (r"\Delta", 0.84),
    "α": (r"\alpha", 0.65),
    "β": (r"\beta", 0.65),
    "γ": (r"\gamma", 0.65),
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
_ROMANISED = dict(
    re.findall(
        r"(\S)=(\S+)",
        """а=a б=b в=v г=g д=d е=e ж=zh з=z и=i й=y к=k л=l м=m н=n о=o п=p р=r с=s т=t у=u ф=f х=kh ц=ts
        ч=ch ш=sh щ=shch ъ=' ы=y ь=' э=e ю=yu я=ya є=ye і=i ґ=g ђ=dj ј=j љ=lj њ=nj ћ=c џ=dz
        α=a β=v γ=g δ=d ε=e ζ=z η=i θ=th ι=i κ=k λ=l μ=m ν=n ξ=x ο=o π=p ρ=r ς=s σ=s τ=t υ=y φ=f χ=ch
        ψ=ps ω=o đ=d ð=d þ=th""",
    )
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
_GREEK_WORD = re.compile("[\u0370-\u03ff\u1f00-\u1fff]{2,}")


def latex(text: str) -> str:
    parts = []
    for is_stand_in, run in groupby(_glyphs(text), key=lambda pair: pair[1].is_stand_in):
        characters, glyphs = zip(*run, strict=True)
        if is_stand_in:
            parts.append(f"{SCRIPT_MACRO}{{{''.join(characters)}}}{{{''.join(one.latex for one in glyphs)}}}")
        else:
            ends = (
                _LIGATURE.match(f"{one}{other}")
                for one, other in zip(characters, (*characters[1:], ""), strict=True)
            )
            parts += [one.latex + "{}" * bool(end) for one, end in zip(glyphs, ends, strict=True)]
    return "".join(parts)


def width(text: str) -> float:
    """In ems, and a little too much rather than too little."""
    return sum(glyph.width for _, glyph in _glyphs(text))


def _glyphs(text: str) -> list[tuple[str, _Glyph]]:
    """A lone α is a symbol, and one in a word is a letter."""
    text = unicodedata.normalize("NFC", text)
    in_words = {place for word in _GREEK_WORD.finditer(text) for place in range(*word.span())}
    return [(one, _stand_in(one) if place in in_words else _glyph(one)) for place, one in enumerate(text)]


@cache
def _glyph(character: str) -> _Glyph:
    if character in _SYMBOLS:
        return _Glyph(f"${_SYMBOLS[character][0]}$", _SYMBOLS[character][1])
    if character in _COMMANDS or " " <= character <= "~":
        return _Glyph(_COMMANDS.get(character, character), _WIDTHS.get(character, _OTHER_WIDTH))
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return _Glyph(f"\\{_ACCENTS[marks[0]]}{{{base}}}", max(0.5, _glyph(base).width))
    return _stand_in(character)


@cache
def _stand_in(character: str) -> _Glyph:
    """In Latin letters where that is simple, or else as its code point."""
    bare = "".join(one for one in unicodedata.normalize("NFKD", character) if not unicodedata.combining(one))
    spelled = _ROMANISED.get(character.lower()) or _ROMANISED.get(bare.lower()) or bare
    if not (spelled and spelled.isascii() and spelled.isprintable()):
        spelled = f"[{ord(character):04X}]"
    glyphs = list(map(_glyph, spelled.capitalize() if character.isupper() and spelled[0] != "[" else spelled))
    return _Glyph("".join(one.latex for one in glyphs), sum(one.width for one in glyphs), is_stand_in=True)
