"""A YAML file that someone typed, as values that know their lines.

Every scalar is text until it is asked for as a number, so `no`, `1984` and `3.10` mean what they say.
"""

import difflib
import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import yaml

from eatm.errors import EatmError, EatmWarning
from eatm.io.formats.opening import opened

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

_MOST_CHARACTERS, _DEEPEST = 1 << 26, 20
_NULLS = ("", "~", "null")
_IN_CURLY_QUOTES = re.compile(r"[“„]([^“”]*)[”“]|‘([^‘]*)’")
# Text pasted from a web page may have no-break spaces where YAML needs plain ones.
_LINE_OPENING = re.compile(r"^[- \xa0]*(\w+:\xa0+)?", re.MULTILINE)
# To YAML, `{name} was born` opens a mapping, and `reached #1` ends in a comment.
_MISREAD = re.compile(
    r"""^(\ *(?:-\ +)?(?:text|name|variants):\ +|\ *-\ +(?!\w+:))
    ((?:\{[^{}:\n]*\}\ *[^\s\#]|[^\s"'\[{\#][^\n\#]*\ \#\d).*?)
    (\ +\#\ .*|\ *)$""",
    re.MULTILINE | re.VERBOSE,
)
# An entry that was typed under `patterns: []` ends that empty list.
_FILLED_LIST = re.compile(r"^( *)(\w+:) *\[\](?=(?: *\n)+\1 *- )", re.MULTILINE)
# A regex is full of YAML's own signs: `[A-Z]{3}` opens a list, and "\d" is an unknown escape. Within braces
# it runs to the next key or the closing brace, and on a line of its own to the end or a comment.
_REGEX = re.compile(
    r"""(?P<key>^\ *(?:-\ +)?regex:\ +|(?P<flow>[{,])\s*regex:\ +)
    (?: "(?P<escaped>(?:\\.|[^"\\\n])*+)" | (?![ '"|>&*]|\#\ )(?P<bare>(?(flow)
        (?:\\.|\[\^?\]?(?:\\.|[^\]\\\n]){0,500}+\]|\{[\d,\ ]*+\}|(?!,\s*\w+:|,\ *$)[^}\n])++
        |(?:(?!\ \#\ ).)++)))
    |(?<![^\s\[{,])(?:'(?:[^'\n]|'')*+'|"(?:\\.|[^"\\\n])*+"|\#.*)  # text that only looks like the key
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_UNSAFE_ON_A_LINE = re.compile(r"^[\[\]{}@%!#,`]|^[-?] |:(?: |$)| #")
_YAML_ESCAPES = '\\"/ 0aefnrtvxuUNLP_'  # without \b, which is a word's edge
_KEY_BELOW_TEXT = re.compile(r" *- +(?!\w+:)\S.*\n *(slots|sets|variants):.*")
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_text(path: Path) -> str:
    with opened(path) as source:
        text = source.read(_MOST_CHARACTERS)
    if len(text) > _MOST_CHARACTERS:
        raise EatmError(f"{path} is too large for a template. Check the path.")
    return text


@dataclass
class _File:
    path: Path
    values_left: int  # aliases can make a short file stand for endless values


@dataclass(frozen=True)
class Value:
    """Each method takes `what`, the value's name in a message."""

    file: _File
    node: yaml.Node

    @property
    def line(self) -> int:
        return int(self.node.start_mark.line) + 1

    @property
    def is_text(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_null(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and not self.node.style and self.node.value in _NULLS

    @property
    def is_bare(self) -> bool:
        """Whether it is text without quotes."""
        node = self.node
        return isinstance(node, yaml.ScalarNode) and not (
            node.style or _IN_CURLY_QUOTES.fullmatch(node.value)
        )

    @property
    def place(self) -> str:
        return f"{self.file.path}, line {self.line}"

    def mistake(self, message: object) -> EatmError:
        return _mistake(self.file.path, self.line, message)

    def warn(self, message: str) -> None:
        warnings.warn(f"{self.place}: {message}", EatmWarning, stacklevel=2)

    def text(self, what: str) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.mistake(f"{what} must be text. Put it in 'quotes' if it has a colon or brackets.")
        is_folded = not self.node.style and self.node.end_mark.line > self.node.start_mark.line
        if is_folded and " - " in self.node.value:
            raise self.mistake(
                "The entry below this line is indented too far. Align its `-` with the others."
            )
        quoted = None if self.node.style else _IN_CURLY_QUOTES.fullmatch(self.node.value)
        return str(quoted[1] or quoted[2] or "" if quoted else self.node.value)

    def number(self, what: str) -> int:
        text = self.text(what).strip()
        if not re.fullmatch(r"[0-9]{1,7}", text):
            raise self.mistake(f"{what} is {text[:40]!r}. Give a whole number of up to 7 digits.")
        return int(text)

    def truth(self, what: str) -> bool:
        text = self.text(what).strip()
        if text.lower() not in _TRUTHS:
            raise self.mistake(f"{what} is {text[:40]!r}. Give true or false.")
        return _TRUTHS[text.lower()]

    def items(self, *, keep_nulls: bool = False) -> list["Value"]:
        """A lone value counts as a list of one."""
        nodes = self.node.value if isinstance(self.node, yaml.SequenceNode) else [self.node]
        self.file.values_left -= len(nodes)
        if self.file.values_left < 0:
            raise self.mistake("Aliases repeat too much of the file. Write the values out.")
        return [value for node in nodes if not (value := Value(self.file, node)).is_null or keep_nulls]

    def pairs(self, complaint: str) -> list[tuple["Value", "Value"]]:
        """The keys and values of a mapping whose keys are the user's own."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self.mistake(complaint)
        return [(Value(self.file, key), Value(self.file, node)) for key, node in self.node.value]

    def fields(self, what: str, keys: Collection[str]) -> dict[str, "Value"]:
        """Without the keys that have no value."""
        if not isinstance(self.node, yaml.MappingNode):
            raise self.mistake(f"Expected {what}, with `key: value` lines for {', '.join(keys)}.")
        fields: dict[str, Value] = {}
        for key_node, node in self.node.value:
            place = Value(self.file, key_node)
            key = place.text("A key").strip().lower()
            if key not in keys:
                alike = difflib.get_close_matches(key, keys, 1, 0.75)
                remedy = (
                    f"Did you mean {alike[0]}?"
                    if alike
                    else f"Its keys are {', '.join(keys)}. Check the indentation, and quote any colon."
                )
                raise place.mistake(f"{key[:60]!r} is not a key of {what}. {remedy}")
            if key in fields:
                raise place.mistake(
                    f"{key} is given twice in {what}. Delete one, or start an entry with `- `."
                )
            fields[key] = Value(self.file, node)
        return {key: value for key, value in fields.items() if not value.is_null}


Fields = dict[str, Value]


def items_of(fields: Fields, key: str) -> list[Value]:
    return fields[key].items() if key in fields else []


def texts_of(fields: Fields, key: str) -> tuple[str, ...]:
    return tuple(item.text(f"Each of the {key}") for item in items_of(fields, key))


def line_of(fields: Fields, key: str) -> str:
    return fields[key].text(key).strip() if key in fields else ""


def read_yaml(path: Path) -> Value | None:
    """None if the file is empty."""
    text = _LINE_OPENING.sub(lambda match: match[0].replace("\xa0", " "), read_text(path))
    text = _FILLED_LIST.sub(r"\1\2", text)
    text = _MISREAD.sub(lambda match: "{}'{}'".format(match[1], match[2].replace("'", "''")), text)
    text = _REGEX.sub(_quoted_regex, text)
    try:
        _require_shallow(path, text)
        node = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        raise _syntax_mistake(path, text, error) from None
    except yaml.reader.ReaderError as error:
        line = text.partition(chr(error.character))[0].count("\n") + 1
        raise _mistake(
            path, line, f"There is a control character, U+{error.character:04X}. Delete it."
        ) from None
    return Value(_File(path, len(text)), node) if node else None


def _quoted_regex(match: re.Match[str]) -> str:
    """What YAML reads as the regex that was typed."""
    if match["escaped"]:
        escaped = re.sub(r"\\(.)", lambda m: m[0] if m[1] in _YAML_ESCAPES else f"\\{m[0]}", match["escaped"])
        return f'{match["key"]}"{escaped}"'
    bare = (match["bare"] or "").rstrip()
    if curly := _IN_CURLY_QUOTES.fullmatch(bare):
        bare = curly[1] or curly[2] or ""
    elif bare in _NULLS or not (match["flow"] or _UNSAFE_ON_A_LINE.search(bare)):
        return match[0]
    return "{}'{}'".format(match["key"], bare.replace("'", "''"))


def _require_shallow(path: Path, text: str) -> None:
    """libyaml recurses without a limit."""
    depth = 0
    for event in yaml.parse(text, _Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEEPEST and event.start_mark:
            raise _mistake(path, event.start_mark.line + 1, "Too many brackets are open. Close them.")


def _syntax_mistake(path: Path, text: str, error: yaml.MarkedYAMLError) -> EatmError:
    context, lines = error.context or "", text.split("\n")
    # An open quote or bracket, or a missing colon, is noticed only further down.
    began_earlier = any(word in context for word in ("quoted", "flow", "simple key"))
    mark = error.context_mark if began_earlier else error.problem_mark
    number = min(mark.line + 1 if mark else 1, len(lines))
    if re.match(r"[ -]*\t", lines[number - 1]):
        return _mistake(
            path, number, "The line is indented with a tab. Indent with spaces, as its neighbours do."
        )
    if below := _KEY_BELOW_TEXT.fullmatch("\n".join(lines[max(number - 2, 0) : number])):
        return _mistake(
            path, number, f"A pattern with `{below[1]}` needs `text:` before its words, on the line above."
        )
    remedy = (
        "Close each quote and bracket, and put text with braces or commas in 'quotes'."
        if "quoted" in context or "flow" in context
        else "Indent the line like its neighbours, write `key: value`, and put text with a colon in 'quotes'."
    )
    return _mistake(path, number, f"This is not YAML ({error.problem}).\n{remedy}")


def _mistake(path: Path, line: int, message: object) -> EatmError:
    return EatmError(f"{path}, line {line}: {message}")
