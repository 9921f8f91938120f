from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr, spearmanr

import slepwidget as sw
from slepwidget.build import graphical_lasso
from slepwidget.errors import ConvergenceError, InputError

BOTH = [sw.build.correlation, sw.build.glasso]
CLASH = np.array([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]])


def signed(graph):
    return (graph.adjacency * (1 if graph.signs is None else graph.signs)).toarray()


@pytest.fixture
def answers():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 1)) * [1, 1, -1, 0.5] + random.normal(size=(200, 4))
    values[random.random(values.shape) < 0.05] = np.nan
    return pd.DataFrame(values, columns=list("abcd"))


def test_glasso_matches_qgraph_and_walktrap_finds_the_traits(data_dir):
    items = pd.read_csv(data_dir / "networks/bfi.csv", index_col=0).iloc[:, :25]
    expected = pd.read_csv(data_dir / "networks/bfi_qgraph.csv", index_col=0)
    graph = sw.build.glasso(items)
    assert graph.nodes.index.tolist() == expected.index.tolist()
    assert np.abs(signed(graph) - expected.to_numpy()).max() < 2e-5
    assert np.array_equal(signed(graph) != 0, expected != 0)
    assert graph.n_edges == 155
    assert "n = 2,761: penalty 0.037729" in graph.summary()
    traits = graph.nodes.index.str[0]
    found = sw.community.walktrap(graph).labels.to_numpy()
    assert sw.community.adjusted_rand_index(found, list(traits)) == 1
    plain = sw.community.walktrap(sw.build.correlation(items)).labels.to_numpy()
    assert sw.community.adjusted_rand_index(plain, list(traits)) == pytest.approx(0.385, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_the_lasso_meets_its_optimality_conditions(seed):
    random = np.random.default_rng(seed)
    correlations = np.corrcoef(random.normal(size=(8, 8)) @ random.normal(size=(8, 12)))
    penalties = np.geomspace(1, 0.01, 25)
    off_diagonal = ~np.eye(8, dtype=bool)
    for penalty, precision in zip(
        penalties, graphical_lasso.lasso(correlations, penalties).precisions, strict=True
    ):
        slack = np.linalg.inv(precision) - correlations
        edges = (precision != 0) & off_diagonal
        assert np.allclose(np.diag(slack), 0, atol=1e-5)
        assert np.allclose(slack[edges], penalty * np.sign(precision[edges]), atol=1e-5)
        assert np.abs(slack).max() <= penalty + 1e-5


@pytest.mark.parametrize("seed", range(6))
def test_no_skipped_penalty_would_have_won(seed):
    random = np.random.default_rng(seed)
    n, size = [40, 200, 3000][seed % 3], 12
    factors = random.normal(size=(n, 3)) @ random.normal(size=(3, size))
    correlations = np.corrcoef((factors + random.normal(size=(n, size))).T)
    penalties = np.abs(correlations - np.eye(size)).max() * np.geomspace(1, 0.01, 100)
    ebics = [
        n * (np.vdot(correlations, precision) - np.linalg.slogdet(precision)[1])
        + np.count_nonzero(np.triu(precision, 1)) * (np.log(n) + 2 * np.log(size))
        for precision in graphical_lasso.lasso(correlations, penalties).precisions
    ]
    found = graphical_lasso.best_precision(correlations, n, 0.5)[1]
    assert found == pytest.approx(penalties[np.argmin(ebics)])


def test_missing_answers_are_not_evidence(bfi_answers):
    some = bfi_answers.iloc[:800].mask(np.random.default_rng(0).random((800, 25)) < 0.3)
    n = round(np.mean([len(some[[a, b]].dropna()) for a, b in combinations(some, 2)]))
    graph = sw.build.glasso(some)
    assert n < 400 and f"n = {n}:" in graph.summary()
    assert np.allclose(signed(graph), signed(sw.build.glasso(some.corr(), n=n)), atol=1e-6)
    assert graph.n_edges < sw.build.glasso(some, n=800).n_edges


def test_polychoric_correlations_match_lavaan(bfi_answers, data_dir):
    expected = pd.read_csv(data_dir / "networks/bfi_polychoric.csv", index_col=0)
    graph = sw.build.correlation(bfi_answers, method="polychoric")
    assert np.abs(signed(graph) + np.eye(25) - expected.to_numpy()).max() < 1e-6
    assert sw.build.glasso(bfi_answers, method="polychoric", n=2800).n_edges == 181


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([30, 12, 0, 20], 0.9194391),  # lavaan's lavCor
        ([40, 10, 10, 40], np.sin(0.3 * np.pi)),  # Sheppard's formula for median splits
        ([0, 20, 30, 0], -0.999),
    ],
)
def test_yes_or_no_answers(counts, expected):
    answers = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0)
    found = signed(sw.build.correlation(answers, method="polychoric"))[0, 1]
    assert found == pytest.approx(expected, abs=1e-6)


def test_polychoric_recovers_the_latent_correlations():
    latent = np.array([[1, 0.97, -0.5], [0.97, 1, -0.4], [-0.5, -0.4, 1]])
    values = np.random.default_rng(0).multivariate_normal(np.zeros(3), latent, 20_000)
    cuts = [[0.8], [-1, 0, 0.3, 2], np.linspace(-2, 2, 10)]
    answers = np.column_stack([np.digitize(*pair) for pair in zip(values.T, cuts, strict=True)])
    found = signed(sw.build.correlation(answers, method="polychoric", missing=[]))
    assert np.allclose(found + np.eye(3), latent, atol=0.02)


@pytest.mark.parametrize("complete", [True, False])
def test_spearman_ranks_each_pair(answers, complete):
    answers = (answers.dropna() if complete else answers).round(1)
    both = answers[["a", "c"]].dropna()
    found = signed(sw.build.correlation(answers, method="spearman"))[0, 2]
    assert found == pytest.approx(spearmanr(both["a"], both["c"]).statistic)
    assert "Spearman" in sw.build.glasso(answers, method="spearman").summary()


def test_a_method_that_does_not_fit_the_table(answers):
    for table, method, way_out in [
        (answers, "polychoric", "spearman"),
        (answers.corr(), "spearman", "pearson"),
    ]:
        with pytest.raises(InputError) as caught:
            sw.build.correlation(table, method=method)
        assert caught.value.advice[0].arguments == {"method": way_out}
    with pytest.raises(InputError, match="method must be one of"):
        sw.build.glasso(answers, method="kendall")


def test_a_lasso_that_does_not_settle_returns_nothing(answers, monkeypatch):
    monkeypatch.setattr(graphical_lasso, "_MAX_NEWTON_STEPS", 1)
    with pytest.raises(ConvergenceError):
        sw.build.glasso(answers)


def test_correlations_are_pairwise_and_keep_their_signs(answers):
    graph = sw.build.correlation(answers)
    both = answers[["a", "c"]].dropna()
    assert signed(graph)[0, 2] == pytest.approx(pearsonr(both["a"], both["c"]).statistic)
    assert graph.signs[0, 2] == -1
    complete = answers.dropna()
    assert np.allclose(signed(sw.build.correlation(complete)) + np.eye(4), complete.corr())


def test_correlations_of_more_items_than_rows():
    assert sw.build.correlation(np.random.default_rng(0).random((5, 20))).n_edges == 190


@pytest.mark.parametrize("build", BOTH)
def test_negative_edges(build, answers):
    dropped = build(answers, negative="drop")
    assert dropped.signs is None
    assert np.array_equal(signed(dropped), signed(build(answers)).clip(0))
    with pytest.raises(InputError, match="negative weight"):
        build(answers, negative=None)


@pytest.mark.parametrize("build", BOTH)
def test_empty_rows_and_column_types_change_nothing(build, answers):
    untidy = answers.reindex(range(400)).astype({"a": "Float64", "b": object})
    assert build(untidy).fingerprint == build(answers).fingerprint


def test_a_correlation_matrix_stands_for_its_answers(answers):
    expected = signed(sw.build.glasso(answers))
    assert np.allclose(signed(sw.build.glasso(answers.corr(), n=200)), expected)
    with pytest.raises(InputError, match="pass n="):
        sw.build.glasso(answers.corr())


@pytest.mark.parametrize("build", BOTH)
def test_clashing_correlations_never_give_a_network(build):
    random = np.random.default_rng(0)
    answers = np.full((3, 100, 3), np.nan)
    for people, pair in zip(answers, ([0, 1], [0, 2], [1, 2]), strict=True):
        people[:, pair] = random.multivariate_normal([0, 0], CLASH[np.ix_(pair, pair)], 100)
    for table in (CLASH, answers.reshape(-1, 3)):
        with pytest.raises(InputError, match="not positive definite"):
            build(table)


@pytest.mark.parametrize("build", BOTH)
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(e=0.1), "constant.*'e'"),
        (lambda table: table.assign(e=np.nan), "empty.*'e'"),
        (lambda table: table.assign(e="often"), "'e', row 0: 'often'.*text"),
        (lambda table: table.assign(ID=np.arange(200) // 2), "'ID' identifies the rows"),
        (lambda table: table.assign(e=table["a"].dropna()[:2]), "'a' and 'e'.*2 rows"),
        (lambda table: table[:2], "Too few rows"),
        (lambda table: table[["a"]], "at least 2 columns"),
    ],
)
def test_bad_answers(build, change, message, answers):
    with pytest.raises(InputError, match=message):
        build(change(answers))


def test_what_only_the_lasso_refuses(answers):
    complete = answers.dropna()
    with pytest.raises(InputError, match="not positive definite: one of 'a', 'b', 'total'"):
        sw.build.glasso(complete.assign(total=complete["a"] + complete["b"]))
    with pytest.raises(InputError, match="Too few rows: 4 for 4 items"):
        sw.build.glasso(complete[:4])
    with pytest.raises(InputError, match="kept no edges"):
        sw.build.glasso(np.random.default_rng(1).normal(size=(100, 4)))
    with pytest.raises(InputError, match="gamma="):
        sw.build.glasso(answers, gamma=-1)


@pytest.mark.parametrize("build", BOTH)
def test_covariances_and_triangles_are_not_taken_for_answers(build, answers):
    answers = answers.dropna() * [1, 10, 100, 1000]
    people = {"n": len(answers)} if build is sw.build.glasso else {}
    for matrix in (answers.cov(), answers.corr().where(np.tri(4, dtype=bool))):
        assert np.allclose(signed(build(matrix, **people)), signed(build(answers)))
    with pytest.raises(InputError, match="diagonal above zero"):
        build(answers.corr() * (1 - np.eye(4)), **people)
    assert build(answers.reset_index()).fingerprint == build(answers).fingerprint
