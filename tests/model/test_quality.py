import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix

from eatm.model import quality
from eatm.text.encoded import EncodedCorpus


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), min_size=1, max_size=30))
def test_nmi_and_purity_equal_scikit_learns(pairs):
    gold, found = map(list, zip(*pairs, strict=True))
    assert quality.nmi(gold, found) == pytest.approx(normalized_mutual_info_score(gold, found), abs=1e-9)
    assert quality.purity(gold, found) == pytest.approx(
        contingency_matrix(gold, found).max(0).sum() / len(gold)
    )


def test_npmi_on_a_worked_example():
    corpus = EncodedCorpus.from_lists([[[0, 1, 1], [0, 1, 2]], [[2], [3], []]], "abcd")
    assert quality.Coherence(corpus).npmi(["ab"]) == pytest.approx(1)
    assert quality.Coherence(corpus).npmi(["ad"]) == -1
    assert quality.Coherence(corpus).npmi(["ac", "d"]) == pytest.approx(
        math.log(0.2 / 0.4**2) / -math.log(0.2)
    )
    assert quality.Coherence(corpus).npmi(["a"]) is None
