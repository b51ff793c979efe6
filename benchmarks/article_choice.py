"""How often `write` gives a value the article that Wikipedia has, in categories left out of the fit.

    python benchmarks/article_choice.py DATA [--documents 600] [--ship]

--ship then fits to all categories, and replaces the weights in the package.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from eatm.english.articles import CHOICES, WEIGHTS, has_determiner, indicators
from eatm.english.clauses import analyse
from eatm.english.clauses.clause import LOOSE, WITHIN
from eatm.english.entities import locate_entity
from eatm.english.value_grammar import ADJECTIVE, NAME, NOUN, PERIOD
from eatm.io.reading import read_documents
from eatm.patterns.blanks import is_pointer, whole_value
from eatm.settings import ParsingSettings
from eatm.text.parse import ParsedDocument
from eatm.text.parsing import Parser

HELD_OUT = ("physicist", "us_actress", "us_ceo", "us_company", "restaurant")
LEAST_USES, LEAST_WEIGHT = 4, 0.3

Example = tuple[list[str], int]


def examples(parsed: ParsedDocument) -> Iterator[Example]:
    """The title where it opens the text, and each phrase as a slot would take it."""
    text, title, sentences = parsed.document.text, parsed.document.title or "", parsed.sentences()
    name = title.partition(" (")[0]
    if not has_determiner(name) and text.startswith((name, f"The {name}")):
        yield indicators(name, ""), 2 * (not text.startswith(name))
    seen = set()
    for analysis in analyse(text, sentences, locate_entity(parsed.document, sentences)):
        for clause in analysis.clauses:
            for phrase in clause.phrases:
                kind = phrase.head.kind
                is_name = kind in (NAME, PERIOD) and len(phrase.words) == 1 and not phrase.owner
                is_common = kind in (NOUN, ADJECTIVE) and not is_pointer(phrase)
                if (
                    not (is_name or is_common)
                    or phrase.marker in (WITHIN, LOOSE)
                    or phrase.head.start in seen
                ):
                    continue
                seen.add(phrase.head.start)
                start, end = (
                    (phrase.head.start, phrase.head.end) if is_name else whole_value(phrase, clause.phrases)
                )
                before = text[max(start - 12, 0) : start].lower().rstrip('" ').split()[-1:]
                article = {"a": 1, "an": 1, "the": 2, "his": 2, "her": 2, "its": 2, "their": 2}.get(
                    "".join(before)
                )
                # In a list or an apposition, the text may leave an article out.
                is_plain = not phrase.follows and before in ([phrase.marker], [clause.verb])
                if (article or is_plain) and not has_determiner(text[start:end]):
                    yield indicators(text[start:end], f"{clause.key} {phrase.marker}".strip()), article or 0


def fit(training: list[Example]) -> dict[str, list[float]]:
    vectorizer = CountVectorizer(analyzer=list, min_df=LEAST_USES)
    matrix = vectorizer.fit_transform([own for own, _ in training])
    model = LogisticRegression(C=2, fit_intercept=False, max_iter=2000).fit(
        matrix, [one for _, one in training]
    )
    odds = (model.coef_[1:] - model.coef_[0]).T.round(1) + 0.0
    named = zip(vectorizer.get_feature_names_out(), odds, strict=True)
    return {name: own.tolist() for name, own in named if np.abs(own).max() >= LEAST_WEIGHT}


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--documents", type=int, default=600)
    arguments.add_argument("--ship", action="store_true")
    options, parser = arguments.parse_args(), Parser(ParsingSettings())
    found = {
        path.name.partition(".")[0]: [
            one
            for parsed in parser.stream(islice(read_documents(path), options.documents))
            for one in examples(parsed)
        ]
        for path in sorted(options.data.glob("categories/*.jsonl.gz"))
    }
    weights = fit([one for name, own in found.items() if name not in HELD_OUT for one in own])
    pairs = Counter(
        (right, int(np.sum([[0, *weights.get(name, (0, 0))] for name in own], 0).argmax()))
        for category in HELD_OUT
        for own, right in found[category]
    )
    commonest = max(sum(pairs[right, chosen] for chosen in range(3)) for right in range(3))
    print(f"{pairs.total():,} phrases: {sum(pairs[at, at] for at in range(3)) / pairs.total():.1%} right")
    print(f"always the commonest: {commonest / pairs.total():.1%}")
    for right, article in enumerate(CHOICES):
        print(f"  {article or 'none':5}", *(f"{pairs[right, chosen]:6}" for chosen in range(3)))
    if options.ship:
        weights = fit([one for own in found.values() for one in own])
        lines = (
            f"{json.dumps(name, ensure_ascii=False)}:{json.dumps(own, separators=(',', ':'))}"
            for name, own in weights.items()
        )
        WEIGHTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
