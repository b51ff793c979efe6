"""A restart by the samplers' measures."""

import numpy as np
import torch

from eatm.inference.batch import Run
from eatm.inference.chains import Reading
from eatm.inference.gibbs.plain import draw_aspects, draw_roles
from eatm.model.corpus import Corpus
from eatm.model.counts import Counts
from eatm.model.evidence import log_joint
from eatm.model.features import feature_evidence
from eatm.model.likelihood import sentence_scores
from eatm.model.parameters import Parameters


def read(run: Run, corpus: Corpus, means: Parameters, number: int, random: np.random.Generator) -> Reading:
    """What a sampler would report of an assignment drawn under the posterior means."""
    for_aspects, for_roles = (
        torch.from_numpy(random.random(size)).to(means.words)
        for size in (corpus.sentence_count, corpus.token_count)
    )
    aspects = draw_aspects(corpus, means, sentence_scores(corpus, means), for_aspects)
    assignment = draw_roles(corpus, means, aspects, for_roles)
    counts = Counts.of(corpus, assignment, means.aspect_count, means.has_transitions)
    for cell, observations in run.steering.items():
        counts.words[cell] += observations
    joint = log_joint(corpus, counts, run.priors)
    if corpus.features is not None:
        members = torch.nn.functional.one_hot(aspects, means.aspect_count).T.double()
        sums, sizes = (members @ corpus.features).cpu().numpy(), members.sum(1).cpu().numpy()
        joint += float(feature_evidence(sums, sizes))
    return Reading(number, *(amount / corpus.token_count for amount in (joint, *counts.roles.tolist())))
