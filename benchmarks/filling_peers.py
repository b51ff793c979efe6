"""Two other ways to fill a sheet, for filling.py and filling_speed.py. Each gives facts."""

from functools import cache

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from eatm import FillSettings
from eatm.tables.filling.name_cues import question
from eatm.text.annotation import load_pipeline
from eatm.text.answering import answers
from eatm.text.pipelines import find_pipeline

QA_MODEL = "distilbert/distilbert-base-cased-distilled-squad"
_LONGEST_ANSWER = 15  # pieces of words


@cache
def phrases(text):
    """spaCy's noun chunks and named entities, and single modifiers, each with its features."""
    doc = load_pipeline(find_pipeline(FillSettings()).folder)(text)
    singles = (
        doc[one.i : one.i + 1] for one in doc if one.dep_ in ("amod", "compound", "acomp") or one.like_num
    )
    found = {}
    for span in (*doc.noun_chunks, *doc.ents, *singles):
        root = span.root
        features = {
            "text": span.text.lower(),
            "head": root.lemma_.lower(),
            "type": root.ent_type_ or root.pos_,
            "shape": root.shape_,
            "path": f"{root.dep_} {root.head.lemma_}",
            "longer path": f"{root.head.lemma_} {root.head.head.lemma_}",
            "before": doc[max(span.start - 1, 0) : span.start].text.lower(),
            "after": doc[span.end : span.end + 1].text.lower(),
        }
        near = {f"near {one.lemma_.lower()}": 1 for one in doc[max(span.start - 3, 0) : span.end + 3]}
        found[span.start, span.end] = span.text, features | near
    return list(found.values())


def by_regression(sheet, fields, scorer):
    rows = [(row, *phrase) for row in sheet for phrase in phrases(row["text"])]
    features = DictVectorizer().fit_transform([own for *_, own in rows])
    known = [at for at, (row, *_) in enumerate(rows) if any(row[name] for name in fields)]
    facts = []
    for name in fields:
        labels = [scorer.same(rows[at][1], rows[at][0][name].split("; ")) for at in known]
        if any(labels):
            chosen = LogisticRegression(C=10, class_weight="balanced", max_iter=1000).fit(
                features[known], labels
            )
            own = (rows[at] for at in np.flatnonzero(chosen.predict(features)))
            facts += ({"doc": row["id"], "slot": name, "value": text} for row, text, _ in own)
    return facts


def best_answers(sheet, name, settings):
    """For each row, the QA model's answer with its probability."""
    asked = [(question(name, row["title"]), row["text"]) for row in sheet]
    for row, pieces in zip(sheet, answers(asked, QA_MODEL, settings, "cpu"), strict=True):
        opens, closes = (
            np.exp(own := pieces[edge].astype(float)) / np.exp(own).sum() for edge in ("opens", "closes")
        )
        spans = np.tril(np.triu(np.outer(opens, closes)), _LONGEST_ANSWER)
        first, last = np.unravel_index(spans.argmax(), spans.shape)
        value = row["text"][pieces["start"][first] : pieces["end"][last]]
        yield {"doc": row["id"], "slot": name, "value": value, "confidence": spans.max()}


def by_questions(sheet, fields, scorer, gold):
    """Each field's threshold is the best on the example rows."""
    facts, known = [], scorer.split(gold)[0]
    for name in fields:
        found = list(best_answers(sheet, name, FillSettings()))
        kept = ([one for one in found if one["confidence"] >= least] for least in np.arange(0, 1, 0.05))
        facts += max(kept, key=lambda own: scorer.score(scorer.from_facts(own), known, {name: name})[2])
    return facts
