"""Small invented runs, built without a parser or a model."""

import re
from dataclasses import replace

from eatm.inference.chains import Reading
from eatm.io.document import Document
from eatm.patterns.labelled import LabelledDocument
from eatm.patterns.template import Aspect, Fact, Pattern, Slot, Template
from eatm.run import LearnedRun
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
