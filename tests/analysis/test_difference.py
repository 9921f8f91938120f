from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import slepwidget as sw
from slepwidget.analysis import difference
from slepwidget.errors import InputError


def subjects(random, number, raised=0.0):
    """Matrices of five nodes whose edges differ in spread. The edge 0–1 is `raised`."""
    upper = np.triu(20 + random.normal(size=(number, 5, 5)) * np.arange(5), 1)
    upper[:, 0, 1] += raised
    return upper + upper.mT


def answers(random, number, link=0.0):
    values = random.normal(size=(number, 5)) + random.normal(size=(number, 1))
    values[:, 1] += link * values[:, 0]
    return pd.DataFrame(values, columns=list("abcde"))


def assert_uniform(p_values):
    """With 9 draws, p is 0.1, 0.2, … or 1, each as often."""
    counts = np.bincount(np.rint(np.array(p_values) * 10).astype(int), minlength=11)
    assert counts[0] == 0
    assert stats.chisquare(counts[1:]).pvalue > 0.01


def test_equal_groups_of_subjects_give_uniform_p():
    random = np.random.default_rng(0)
    pool = [sw.Graph(matrix) for matrix in subjects(random, 200)]
    picks = (random.choice(200, 12, replace=False) for _ in range(100))
    groups = ([pool[at] for at in pick] for pick in picks)
    assert_uniform(
        [difference(g[:4], g[4:], draws=9, seed=k).p_value for k, g in enumerate(groups)]
    )


def test_answers_that_differ_only_in_mean_and_scale_give_uniform_p():
    random, build = np.random.default_rng(0), sw.build.correlation
    groups = ((answers(random, 20), 2 * answers(random, 60) + 9) for _ in range(50))
    assert_uniform([difference(*g, build, draws=9, seed=k).p_value for k, g in enumerate(groups)])


def test_subjects_against_every_split_of_students_t():
    random = np.random.default_rng(1)
    first, second = subjects(random, 4), subjects(random, 5, raised=2.5)
    table = difference(first, second, draws=1999).to_frame()
    edges = np.vstack([first, second])[:, table["source"], table["target"]]
    splits = np.array([np.isin(range(9), some) for some in combinations(range(9), 4)])
    t = np.abs([stats.ttest_ind(edges[split], edges[~split]).statistic for split in splits])
    exact = (t.max(axis=1)[:, None] >= t[0] - 1e-9).mean(axis=0)
    assert_allclose(table["p_value"], exact, atol=0.035)
    assert_allclose(table["difference"], edges[4:].mean(axis=0) - edges[:4].mean(axis=0))


@pytest.mark.parametrize("builder", [sw.build.correlation, lambda rows: sw.build.correlation(rows)])
def test_a_changed_edge_is_found_and_only_within_its_selection(builder):
    random = np.random.default_rng(2)
    first, second = answers(random, 150), answers(random, 200, link=-1.5)[list("edcba")]
    test = difference(first, second, builder, names=("men", "women"), draws=39)
    edge = test.to_frame().iloc[0]
    assert (edge["source"], edge["target"], edge["p_value"]) == ("a", "b", 1 / 40)
    assert_allclose(
        [edge["men"], edge["women"]], [table["a"].corr(table["b"]) for table in (first, second)]
    )
    assert "men (n = 150) and women (n = 200)" in test.methods()
    assert "standardised within its group" in test.methods()
    assert "p = 0.025" in test.methods()
    within = difference(first, second, builder, selection=list("cde"), draws=39)
    assert (len(within.to_frame()), within.p_value > 0.05) == (3, True)


def test_men_and_women_do_not_differ_in_the_bfi(data_dir):
    people = pd.read_csv(data_dir / "networks" / "bfi.csv", index_col=0)
    men, women = (people[people["gender"] == code].iloc[:, :25] for code in (1, 2))
    test = difference(men, women, sw.build.glasso, draws=59)
    graphs = [sw.build.glasso(table) for table in (men, women)]
    signed = [graph.adjacency * graph.signs for graph in graphs]
    assert test.statistic == pytest.approx(abs(signed[0] - signed[1]).max(), rel=1e-4)
    assert 0.5 < test.p_value < 0.9


def test_the_figure(sandbox):
    random = np.random.default_rng(3)
    test = difference(subjects(random, 9), subjects(random, 9, 9), names=("$a", "_b$"), draws=99)
    ax = sw.plot.difference(test, top=4)
    ax.figure.savefig("difference.png")
    assert ax.get_yticklabels()[0].get_text() == "0 – 1"
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["$a", "_b$"]
    assert [text.get_fontweight() for text in ax.texts[:2]] == ["bold", "normal"]


def test_bad_input():
    random = np.random.default_rng(4)
    table, stack, build = answers(random, 30), subjects(random, 3), sw.build.correlation
    ratings = table.round().clip(-1, 1) + 2
    resamples = sw.build.bootstrap(table, build, draws=3)
    cases = {
        "pass a builder too": lambda: difference(table, table),
        "One pair of networks": lambda: difference(build(table), build(table)),
        "not independent": lambda: difference(resamples, resamples),
        "Only one table has 'e'": lambda: difference(table, table[list("abcd")], build),
        "answers behind it": lambda: difference(table.corr(), table.corr(), build),
        "second group's subjects are two or more": lambda: difference(stack, [stack[0]]),
        "spearman": lambda: difference(ratings, ratings + 2, build, method="polychoric"),
        "gamma= is for a builder": lambda: difference(stack, stack, gamma=0),
        "among the selected": lambda: difference(stack, stack, selection=[0]),
        "two different words": lambda: difference(stack, stack, names=("a", "a")),
    }
    for message, call in cases.items():
        with pytest.raises(InputError, match=message):
            call()
