"""Small invented runs, built without a parser or a model."""

import re
from dataclasses import replace

from eatm.inference.chains import Reading
from eatm.io.document import Document
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Fact, Pattern, Slot, Template
from eatm.run import LearnedRun
from eatm.tables.filling.filled import ColumnQuality, FilledRow, FilledTable, FilledValue
from eatm.tables.tally import AppliedRun, Infobox
from eatm.text.parse import ParsedDocument, Sentence, Token, pack

MARKUP = """</script></title><img src=x onerror="window.ran=1"><script>window.ran=1</script>' {{7*7}} &lt;"""
CONTROLS = "\x1b[31m\x9b\x00\u202e\u2066\ud800"
HOSTILE = f"{MARKUP} [bold]b[/bold] :smile: {CONTROLS}"
SPELLED_OUT = rf"{MARKUP} [bold]b[/bold] :smile: \x1b[31m\x9b\x00\u202e\u2066\ud800"

BUILT = Pattern(
    "0.1",
    "ENT was built by {builder} in {year}",
    1234,
    (Slot("builder", "person", ("Zoë Marsh", "Ivo Tern")), Slot("year", "date", ("1871",))),
    ("Gull Light was built by Ivo Tern in 1871.",),
)
STANDS = Pattern("1.1", "ENT stands on {site}", 7, (Slot("site", "place", ("Kelp Rock",)),))
SHINES = Pattern("1.2", "ENT shines all night", 3, (), ("It shines all night for the herring fleet.",))
TEMPLATE = Template(
    (
        Aspect(0, "construction", ("build", "granite"), (BUILT,)),
        Aspect(1, "setting", ("stand", "reef"), (STANDS, SHINES)),
    )
)
_ROLES = {"Gull": "entity", "Light": "entity", "It": "entity", "built": "aspect", "stands": "background"}


def labelled(title, *sentences, aspects=None):
    text, parsed, roles, start = " ".join(sentences), [], [], 0
    for sentence in sentences:
        words = list(re.finditer(r"\w+|\S", sentence))
        tokens = [
            Token("w", start + word.start(), start + word.end(), "", "", "", 0, "", "") for word in words
        ]
        parsed.append(Sentence(start, start + len(sentence), tuple(tokens)))
        roles.append(tuple(_ROLES.get(w[0], "document" if w[0].istitle() else "stop") for w in words))
        start += len(sentence) + 1
    document = ParsedDocument(Document(text, title=title), pack(parsed))
    return LabelledDocument(document, aspects or [0] * len(sentences), roles, [()] * len(sentences))


def trace(sweeps=range(10, 101, 10)):
    return [Reading(sweep, -7 - 10 / sweep, 0.2, 0.3, 0.5) for sweep in sweeps]


def learned(**changes):
    documents = [
        labelled(
            "Gull Light", "Gull Light was built by Ivo Tern.", "It stands on Kelp Rock.", aspects=[0, 1]
        ),
        labelled("Skua Point", "It was built twice.", "It was built of driftwood."),
    ]
    metrics = {"tokens": 12345, "log_joint": -7.12345, "perplexity": None}
    return replace(
        LearnedRun("lighthouses", TEMPLATE, documents, metrics, [trace()], 60, [], None, []), **changes
    )


def infobox(title, builder="Ivo Tern"):
    text = f"{title} was built by {builder} in 1871."
    facts = [
        Fact(0, 0, "0.1", "builder", "person", builder, text.rindex(builder)),
        Fact(0, 0, "0.1", "year", "date", "1871", text.rindex("1871")),
    ]
    return Infobox(Document(text, title=title), facts, ["setting"])


def applied(**changes):
    infoboxes = [infobox("Gull Light"), infobox("Skua Point", "Zoë Marsh")]
    unmatched = [("Nobody lives there.", 2)]
    run = AppliedRun("more", TEMPLATE, infoboxes, 2, 4, 2, 4, unmatched, {"builder": 2, "year": 1})
    return replace(run, **changes)


def everywhere(text):
    """A learned and an applied run with `text` in each place that a user can fill."""
    pattern = Pattern(text, f"ENT {text}", 2, (Slot(text, text, (text,)),), (text,))
    template = Template((Aspect(0, text, (text,), (pattern,)),))
    shared = {"title": text, "template": template, "warnings": [text]}
    box = Infobox(Document(f"{text} {text}", id=text), [Fact(text, 0, text, text, text, text, 0)], [text])
    return (
        learned(documents=[labelled(text, text)], metrics={text: text}, objective=text, **shared),
        applied(infoboxes=[box], unmatched=[(text, 2)], slot_counts={text: 1}, **shared),
    )


def value(text, column, words, **changes):
    """The words where they first stand in the text, whose sentences end in a full stop and a space."""
    start = text.index(words)
    sentence = next(one for one in re.finditer(r"(?s)\S.*?(\.(?= )|$)", text) if one.end() > start)
    return replace(
        FilledValue(0, column, words, start, 0.87, words, sentence[0], sentence.start()), **changes
    )


def row(title, text, given=None, flags=None, record=None, **words):
    """`words` are filled in, or traced if their column is given."""
    given, found = given or {}, [value(text, column, own) for column, own in words.items()]
    document = Document(text, title=title, record={"name": title, "about": text, **(record or {})})
    traced, facts = ([one for one in found if (one.slot in given) == is_given] for is_given in (True, False))
    return FilledRow(document, given, traced, facts, flags or {}, is_example=bool(given))


def filled(**changes):
    tern = row("Tern Head", "Tern Head is 90 ft tall. It went dark.", height="90 ft")
    rows = [
        row(
            "Gull Light",
            "Gull Light is 31 m tall. Ivo Tern built it on 3 May 1871.",
            {"builder": ["Ivo Tern"], "built": ["1781"]},
            {"built": "The text says 3 May 1871."},
            {"coast": "north"},
            builder="Ivo Tern",
            height="31 m",
        ),
        row(
            "Skua Point",
            "Skua Point 🕯 is 105 m tall. 🕯 Zoë Marsh built it in April 1902.",
            record={"coast": "west"},
            builder="Zoë Marsh",
            built="April 1902",
            height="105 m",
        ),
        replace(tern, facts=[*tern.facts, value(tern.document.text, "state", "went dark", value="closed")]),
        row("Auk Rock", "Ada Skua built it on 9 January 1902.", builder="Ada Skua", built="9 January 1902"),
    ]
    columns = [
        ColumnQuality("builder", "examples", 40, 0.92, 0.8),
        ColumnQuality("built", "examples", 2),
        ColumnQuality("height", "name", 0),
        ColumnQuality("state", "labels", 30, 0.75, 0.6),
    ]
    return replace(FilledTable("lighthouses", columns, rows, 0.4), **changes)


def filled_everywhere(text):
    fact = FilledValue(text, text, text, len(text), 0.5, text, text * 2, 0)
    document = Document(text * 2, id=text, record={f"{text}!": f"{text}!"})
    one = FilledRow(document, {text: [f"{text}?"]}, [fact], [fact], {text: text})
    return FilledTable(text, [ColumnQuality(text, text, 1)], [one], 0.5, [text])
