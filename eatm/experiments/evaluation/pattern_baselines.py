"""The two baselines of Li, Jiang and Wang (2010), section 5.2.1."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from eatm.errors import EatmWarning
from eatm.patterns.labelled import LabelledDocument, Role
from eatm.patterns.subtrees import labelled_tree, sentence_patterns
from mining import mine

_MIN_SUPPORT = 3
_TOP_VERBS = 20


def baseline_patterns(documents: Sequence[LabelledDocument]) -> dict[str, list[str]]:
    """BL-1 has the whole corpus's maximal subtrees, without roles. BL-2 keeps those with a top verb.

    Unpruned, as the paper describes it, BL-1 is mostly fragments. Those with ENT make a fairer rival.
    """
    plain: tuple[Role] = ("background",)
    sentences = [
        labelled_tree(replace(sentence, roles=plain * len(sentence.roles)))
        for document in documents
        for sentence in document.sentences()
        if any(character.isalnum() for character in sentence.text)
    ]
    mined = mine([sentence.tree for sentence in sentences], _MIN_SUPPORT, "maximal")
    if not mined.complete:
        warnings.warn(
            "Mining for BL-1 and BL-2 ran out of its budget, so some of their patterns are missing. "
            "Give fewer documents.",
            EatmWarning,
            stacklevel=2,
        )
    texts = [pattern.text for pattern in sentence_patterns(0, mined.subtrees, sentences)]
    scores = verb_scores(documents)
    verbs = set(sorted(scores, key=lambda verb: (-scores[verb], verb))[:_TOP_VERBS])
    return {
        "BL-1": texts,
        "BL-1 with ENT": [text for text in texts if "ENT" in text.split()],
        "BL-2": [text for text in texts if verbs.intersection(text.split())],
    }


def verb_scores(documents: Sequence[LabelledDocument]) -> dict[str, float]:
    """Filatova's score: a verb's share of all verbs, times the share of documents that have it.

    Verbs count as written, in lower case, like the words of a pattern. Auxiliaries do not count.
    """
    occurrences, holders = Counter[str](), Counter[str]()
    for document in documents:
        tokens = (token for sentence in document.parsed.sentences() for token in sentence.tokens)
        verbs = [token.word.lower() for token in tokens if token.pos == "VERB"]
        occurrences.update(verbs)
        holders.update(set(verbs))
    total = occurrences.total()
    return {verb: count * holders[verb] / (total * len(documents)) for verb, count in occurrences.items()}
