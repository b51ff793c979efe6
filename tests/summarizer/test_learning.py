import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.sparse import csc_array, csr_array
from scipy.special import expit, log_expit
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB

from summarizer.article import Article
from summarizer.features import FEATURES
from summarizer.hyperparameters import Training
from summarizer.indicator_choice import approximate_gains, by_frequency, by_gain
from summarizer.maxent import fit_maxent
from summarizer.model import SentenceModel
from summarizer.training import encode, train

devices = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])


@pytest.fixture(scope="module")
def events():
    """Only columns 2 and 5 bear on the label."""
    random = np.random.default_rng(0)
    dense = (random.random((600, 8)) < 0.3) * random.choice([0.5, 1], (600, 8))
    labels = random.random(600) < expit(4 * dense[:, 2] - 3 * dense[:, 5] - 0.5)
    return dense, labels, random.uniform(0.5, 2, 600)


@pytest.fixture(scope="module")
def corpus():
    random = np.random.default_rng(1)
    words = ["owl", "elm", "fog", "ash", "yew", "thus", "namely", *(f"w{number}" for number in range(40))]

    def sentence():
        return " ".join(random.choice(words, random.integers(3, 9))) + random.choice([".", ".", "?"])

    articles = [
        Article([sentence() for _ in range(12)], [0] * 4 + [1] * 4 + [2] * 4, "owl") for _ in range(30)
    ]
    cued = np.concatenate([article.cue_classes == 0 for article in articles])
    return articles, random.random(360) < np.where(cued, 0.9, 0.1)


def odds_of(model, articles):
    return np.concatenate([model.score(article).odds for article in articles])


@devices
@pytest.mark.parametrize("variance", [0.05, 3.0])
def test_weights_agree_with_logistic_regression(events, variance, device):
    dense, labels, importance = events
    weights, bias = fit_maxent(csr_array(dense), labels, importance, variance, device=device, tolerance=1e-9)
    expected = LogisticRegression(C=variance, tol=1e-12, solver="newton-cholesky").fit(
        dense, labels, importance
    )
    assert weights == pytest.approx(expected.coef_[0], abs=1e-5)
    assert bias == pytest.approx(expected.intercept_[0], abs=1e-5)


@devices
def test_without_a_prior_expectations_equal_the_empirical_ones(events, device):
    dense, labels, _ = events
    weights, bias = fit_maxent(csr_array(dense), labels, np.ones(600), np.inf, device=device, tolerance=1e-9)
    probability = expit(dense @ weights + bias)
    assert probability @ dense == pytest.approx(labels @ dense, abs=1e-4)
    assert probability.sum() == pytest.approx(labels.sum(), abs=1e-4)


@pytest.mark.parametrize("variance", [0.1, 100.0, np.inf])
@pytest.mark.parametrize("offset", [0, -15])  # far from the maximum, plain Newton steps overshoot
def test_approximate_gain_equals_a_numeric_maximum(events, variance, offset):
    dense, labels, importance = events
    odds = offset + np.random.default_rng(2).normal(size=600)
    gains, alphas = approximate_gains(csc_array(dense), odds, labels, importance, variance)

    def likelihood(odds):
        return importance @ log_expit(np.where(labels, odds, -odds))

    for column, gain, alpha in zip(dense.T, gains, alphas, strict=True):
        best = minimize_scalar(
            lambda a, f=column: a**2 / (2 * variance) + likelihood(odds) - likelihood(odds + a * f),
            bounds=(-40, 40),
        )
        assert (gain, alpha) == pytest.approx((-best.fun, best.x), abs=1e-4)


@pytest.mark.parametrize("variance", [1.0, np.inf])
def test_a_candidate_seen_with_one_class_has_a_finite_gain(variance):
    candidates = csc_array(np.array([[1.0, 0], [1, 0], [0, 0]]))
    gains, alphas = approximate_gains(candidates, np.zeros(3), np.array([1, 1, 0]), np.ones(3), variance)
    assert 0 < gains[0] <= 2 * np.log(2)
    assert np.isfinite(alphas[0])
    assert (gains[1], alphas[1]) == (0, 0)


def test_gain_selects_the_planted_columns_and_no_copy_of_them(events):
    dense, labels, importance = events

    def refit(chosen, start):
        return fit_maxent(chosen, labels, importance, 10, start=start)

    assert by_gain(csr_array(np.hstack([dense, dense])), labels, importance, 10, 12, refit).tolist() == [2, 5]


def test_cutoff_keeps_what_is_more_frequent():
    assert by_frequency(csr_array(np.tri(4)), 2).tolist() == [0, 1]


@devices
def test_training_on_articles_agrees_with_logistic_regression(corpus, device):
    articles, labels = corpus
    features = ["S", "L", "I", "S&I"]
    model = train(articles, labels, Training(features=features, selection="all", variance=2, device=device))
    matrix = encode(articles, features).matrix.toarray()
    expected = LogisticRegression(C=2, tol=1e-12, solver="newton-cholesky").fit(matrix, labels)
    assert odds_of(model, articles) == pytest.approx(expected.decision_function(matrix), abs=5e-3)


@devices
def test_each_selection_keeps_fewer_indicators_and_all_find_the_cue(corpus, device):
    sizes = []
    for selection in ("all", "cutoff", "gain"):
        training = Training(
            features=list("FTSLI"), conjunctions=5, selection=selection, variance=1, device=device
        )
        weights = train(*corpus, training).weights
        assert weights["I"]["I0"] > 0.5
        sizes.append(sum(map(len, weights.values())))
    assert sizes[0] > sizes[1] > 20 > sizes[2]


@devices
def test_a_model_without_indicators_gives_the_base_rate(corpus, device):
    model = train(*corpus, Training(features=["S"], selection="gain", min_gain=1e6, device=device))
    assert expit(odds_of(model, corpus[0])) == pytest.approx(corpus[1].mean(), abs=1e-4)


def test_bayes_agrees_with_categorical_naive_bayes(corpus):
    articles, labels = corpus
    codes = [np.concatenate([FEATURES[name](article).codes for article in articles]) for name in "FTSLI"]
    table = np.column_stack([np.unique(column, return_inverse=True)[1] for column in codes])
    model = train(articles, labels, Training(features=list("FTSLI"), classifier="bayes", conjunctions=5))
    expected = CategoricalNB().fit(table, labels).predict_proba(table)[:, 1]
    assert expit(odds_of(model, articles)) == pytest.approx(expected)


def test_an_explanation_adds_up_to_the_log_odds(corpus):
    scores = train(*corpus, Training()).score(corpus[0][0])
    reasons = scores.explain(3)
    assert sum(reason.weight for reason in reasons) == pytest.approx(scores.odds[3])
    assert {reason.feature: reason.value for reason in reasons}["paragraph&place"] == "first & last"


def test_an_explanation_leaves_out_idle_conjunctions():
    model = SentenceModel({"S": {"S1": 1.0}, "S&I": {"S1&I2": 2.0}}, -1.0)
    scores = model.score(Article(["It fell.", "Did it?"]))
    assert [reason.feature for reason in scores.explain(0)] == ["S", "bias"]
    assert [reason.feature for reason in scores.explain(1)] == ["S&I", "S", "bias"]


@devices
def test_an_offset_is_a_prior_mean_for_the_weights(events, device):
    dense, labels, importance = events
    means = np.linspace(-1, 1, 8)
    weights, bias = fit_maxent(
        csr_array(dense), labels, importance, 0.1, device=device, offset=dense @ means, tolerance=1e-9
    )
    excess = importance * (labels - expit(dense @ (weights + means) + bias))
    assert excess @ dense == pytest.approx(weights / 0.1, abs=1e-4)
    assert excess.sum() == pytest.approx(0, abs=1e-4)
