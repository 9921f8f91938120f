import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import slepwidget as sw
from slepwidget.errors import InputError

IRIS = load_iris(as_frame=True).data
R = IRIS.corr()


def following(build, table, message, **options):
    with pytest.raises(InputError, match=message) as caught:
        build(table, **options)
    return build(table, **options | caught.value.advice[0].arguments)


def correlations_of(graph):
    signs = 1 if graph.signs is None else graph.signs
    return (graph.adjacency * signs).toarray() + np.eye(len(graph))


@pytest.mark.parametrize("name", ["patient_id", "record_id", "user_id", "sample_id"])
def test_an_identifier_labels_the_points(name):
    ids = 1000 + 7 * np.random.default_rng(0).permutation(150)
    table = IRIS.assign(**{name: ids})
    graph = sw.build.neighbors(table)
    assert graph.fingerprint == sw.build.neighbors(IRIS).fingerprint
    assert graph.labels.tolist() == ids.tolist()
    assert name in graph.summary()
    expected = sw.community.kmeans(IRIS, 3).labels
    assert sw.community.kmeans(table, 3).labels.to_dict() == dict(zip(ids, expected, strict=True))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", 1990 + np.arange(150) // 5),
        ("reaction_time", np.linspace(0.2, 0.9, 150)),
        ("logged", 1.7e9 + 60 * np.arange(150)),
        ("Rank", np.arange(1, 151)),
        ("site_id", np.arange(150) % 4),
        ("place", np.random.default_rng(0).permutation(150)),
    ],
)
def test_a_doubtful_column_is_a_measurement_only_if_the_user_says_so(name, values):
    table = IRIS.assign(**{name: values})
    assert np.allclose(correlations_of(following(sw.build.correlation, table, name)), table.corr())
    assert following(sw.build.neighbors, table, name).fingerprint != (
        sw.build.neighbors(IRIS).fingerprint
    )
    total = ((table - table.mean()) ** 2).sum().sum()
    assert following(sw.community.kmeans, table, name, k=1).wss == pytest.approx(total)


def test_dates_cannot_be_analysed_so_only_leaving_them_out_is_advised():
    with pytest.raises(InputError, match=r"drop\(columns=\['seen'\]\)") as caught:
        sw.build.neighbors(IRIS.assign(seen=pd.date_range("2020", periods=150)))
    assert not caught.value.advice


def test_coordinates_and_ranks_are_not_row_numbers():
    line = pd.DataFrame({"X": np.arange(30), "Y": np.zeros(30)})
    assert sw.build.neighbors(line, k=1).n_edges == 29
    ranks = pd.DataFrame(np.random.default_rng(0).random((30, 3))).rank()
    assert np.allclose(correlations_of(sw.build.correlation(ranks)), ranks.corr())


@pytest.mark.parametrize(
    "matrix",
    [np.tril(R), np.triu(R), np.tril(IRIS.cov()), R.iloc[::-1], R.rename_axis("id").reset_index()],
)
def test_a_triangle_or_a_reordered_matrix_is_the_matrix(matrix):
    assert np.allclose(correlations_of(sw.build.correlation(matrix)), R)


@pytest.mark.parametrize("matrix", [R.to_numpy(), IRIS.cov().to_numpy(), np.tril(R)])
@pytest.mark.parametrize("wrong", [0.17, 8.7])
def test_a_mistyped_cell_is_named(matrix, wrong):
    matrix = matrix.copy()
    matrix[0, 2] = wrong
    graph = following(sw.build.correlation, matrix, "not symmetric")
    assert np.allclose(correlations_of(graph), np.corrcoef(matrix.T))


def test_a_mistyped_diagonal_and_shuffled_rows_are_asked_about():
    with pytest.raises(InputError, match="not symmetric"):
        sw.build.correlation(R.to_numpy()[[2, 0, 3, 1]])
    matrix = R.to_numpy(copy=True)
    matrix[0, 0] = 4
    graph = following(sw.build.correlation, matrix, "diagonal is mostly 1")
    assert graph.adjacency[0, 2] == pytest.approx(R.iloc[0, 2] / 2)


@pytest.mark.parametrize("seed", range(5))
def test_a_square_table_of_answers_is_answers(seed):
    random = np.random.default_rng(seed)
    for answers in (random.integers(1, 6, (8, 8)), random.normal(size=(8, 8))):
        assert np.allclose(correlations_of(sw.build.correlation(answers)), np.corrcoef(answers.T))


def test_the_advice_on_k_sigma_and_gamma_works():
    assert following(sw.build.neighbors, np.eye(3), "k=2").n_edges == 3
    assert following(sw.build.gaussian, np.eye(3), "sigma", sigma=0.01).n_edges == 3
    random = np.random.default_rng(0)
    answers = random.normal(size=(100, 1)) + random.normal(size=(100, 4))
    assert following(sw.build.glasso, answers, "no edges", gamma=100).n_edges == 6
