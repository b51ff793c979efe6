"""template.yaml: writing and reading it."""

from dataclasses import asdict
from pathlib import Path

import yaml

from eatm.storage import write_text
from eatm.templates.template import Aspect, Pattern, Slot, Template


def write_template(template: Template, path: Path) -> None:
    write_text(path, yaml.safe_dump(asdict(template), sort_keys=False, allow_unicode=True))


def read_template(path: Path) -> Template:
    return Template(
        tuple(
            Aspect(
                aspect["id"],
                aspect["name"],
                tuple(aspect["words"]),
                tuple(
                    Pattern(
                        p["id"],
                        p["text"],
                        p["support"],
                        tuple(Slot(s["name"], s["type"], tuple(s["examples"])) for s in p["slots"]),
                        tuple(p["sentences"]),
                    )
                    for p in aspect["patterns"]
                ),
            )
            for aspect in yaml.safe_load(path.read_text(encoding="utf-8"))["aspects"]
        )
    )
