"""Every public feature on real inputs, slowest first, each beside its peer where it has one.

`python -m benchmarks.features` prints a Markdown table. It reads `networks/` and `cells/` in the
folder `SLEPWIDGET_DATA`. Any arguments keep only the rows that contain one of them.
"""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from subprocess import run
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import sklearn.cluster
from scipy import sparse

import slepwidget as sw
from slepwidget.community.to_igraph import to_igraph

# Rows end at a semicolon or with the line. Each is Python, or after a $ the command's arguments,
# and its peer follows a bar. `ig` is the same graph in igraph, and `a` its adjacency matrix.
ON_EACH_GRAPH = """
sw.read('edges.csv') | nx.from_pandas_edgelist(pd.read_csv('edges.csv')); graph.summary()
graph.to_networkx() | nx.Graph(a); sw.Graph(network) | nx.adjacency_matrix(network)
graph.subgraph(chosen); graph.largest_component(); graph.reweight('log'); graph.with_nodes(table)
spectral(graph, 8); bisect(graph); within(lens); random_walk(graph, graph.labels[0])
sw.eigenbasis(graph, 'laplacian', 20); sw.slepians(graph, chosen, operator='normalized')
leiden(graph) | ig.community_leiden('modularity', 'weight', n_iterations=-1); leiden(signed)
kmeans(graph, 8) | sklearn.cluster.KMeans(8, n_init=30).fit(a); kmeans_steps(graph, 8)
modularity(graph, groups) | ig.modularity(groups.labels, 'weight'); compare([groups], groups)
from_labels(wide, groups).describe(); chance(lens); reaching_in(lens); core_and_fringe(lens)
select_similar(lens); reconstruct(lens, project(lens, 'q0')); filter_inside(lens, 'q0')
stability(graph); stability(groups, draws=4); stability(explorer, draws=4)
sw.explore(wide, chosen)._repr_mimebundle_(); explorer.to_frame(); explorer.to_html('a.html')
explorer.save('b.slep'); sw.load('a.slep'); explorer.savefig('a.png'); explorer.savefig('a.pdf')
explorer.savefig('a.svg'); plot.concentration_map(explorer); plot.gallery(explorer)
plot.matrix(groups); $ info edges.csv; $ report a.slep -o b.csv; $ report a.slep -o b.png
$ report edges.csv --nodes table.csv --select chosen=True -o b.html
select_similar(sw.slepians(graph, chosen[chosen].index[:100]))
"""
ON_THE_CELLS = """
walktrap(graph) | ig.community_walktrap('weight'); plot.dendrogram(walktrap(graph)); scree(graph)
plot.memberships(fuzzy_cmeans(graph, 8)); walk_distances(graph); transition_matrix(graph, 4)
"""
ON_OTHERS = """
build.neighbors(bfi) | sklearn.neighbors.kneighbors_graph(bfi, 10); build.gaussian(bfi)
build.shared(bfi > 5); build.correlation(bfi) | bfi.corr(); build.glasso(bfi, method='polychoric')
build.bootstrap(bfi, build.glasso, draws=100); plot.scree(scree(bfi)); fuzzy_cmeans(bfi, 5)
kmeans(bfi, 5) | sklearn.cluster.KMeans(5, n_init=30).fit(bfi); stability(leiden(items), resamples)
plot.stability(stability(items, resamples)); stability(sw.slepians(items, bfi.columns[:10]))
difference(bfi[:900], bfi[900:], build.correlation); stability(iran, draws=4); sw.lab(items)
difference(bfi[:900], bfi[900:], build.glasso, draws=99); build.layers(dict(work.layers))
plot.difference(difference(days[:5], days[5:])); movers(work, staff, 'day 0', 'day 1')
sw.explore(work, staff).to_html('a.html', layers=True); plot.anatomy(sw.datasets.swiss_roll())
sw.datasets.workplace(); $ --help; $ tutorials new; $ report new/00-start.ipynb -o b.html
"""
NAMES = {"sw": sw, "build": sw.build, "plot": sw.plot, "nx": nx, "pd": pd, "sklearn": sklearn}
NAMES |= vars(sw.analysis) | vars(sw.community)


def around(graph: sw.Graph, bfi: pd.DataFrame) -> dict:
    """A middling community, 200 columns of answers, and a fifth of the edges negative."""
    random, groups, a = np.random.default_rng(0), sw.community.leiden(graph), graph.adjacency
    sizes = groups.labels.map(groups.labels.value_counts())
    chosen = groups.labels == groups.labels[sizes >= sizes.median()].iloc[0]
    table = pd.DataFrame(random.choice(bfi, (len(graph), 8)).reshape(-1, 200), graph.labels)
    table = table.add_prefix("q").assign(chosen=chosen)
    table.to_csv("table.csv", index_label="id")
    network, (ig, weights), upper = graph.to_networkx(), to_igraph(graph), sparse.triu(a)
    ig.es["weight"], wide = weights, graph.with_nodes(table)
    nx.to_pandas_edgelist(network).to_csv("edges.csv", index=False)
    upper.data = upper.data * random.choice([1, -1], upper.nnz, p=[0.8, 0.2])
    signed, explorer = sw.Graph(upper + upper.T, negative="repel"), sw.explore(wide, chosen)
    explorer.save("a.slep")
    return locals() | {"lens": explorer.slepians}


def inputs(data: Path) -> Iterator[tuple[str, str, dict]]:
    bfi = pd.read_csv(data / "networks/bfi.csv", index_col=0).iloc[:, :25].dropna()
    cells = sw.Graph(sparse.load_npz(data / "cells/pbmc-connectivities.npz"))
    yield "Blood cells", ON_EACH_GRAPH + ON_THE_CELLS, around(cells, bfi)
    yield "Power grid", ON_EACH_GRAPH, around(sw.read(data / "networks/power.gml.zip"), bfi)
    facebook = sw.read(data / "networks/musae-facebook-edges.csv.gz")
    yield "Facebook", ON_EACH_GRAPH, around(facebook, bfi)
    items, resamples = sw.build.glasso(bfi), sw.build.bootstrap(bfi, sw.build.glasso, draws=100)
    work, air = sw.datasets.workplace(), sw.datasets.airports()
    days, staff = list(work.layers.values()), work.nodes["department"].isin(["DMI", "DMCT", "DISQ"])
    yield "", ON_OTHERS, locals() | {"iran": sw.slepians(air, air.nodes["country"] == "Iran")}


def seconds(code: str, names: dict) -> float:
    """The time of one run, with any figure drawn."""
    start = time.perf_counter()
    if code.startswith("$"):
        run([sys.executable, "-mslepwidget", *code.split()[1:]], check=True, capture_output=True)
    elif code.startswith("plot."):
        (figure := eval(code, NAMES | names).figure).savefig("a.png")
        plt.close(figure)
    else:
        eval(code, NAMES | names)
    return time.perf_counter() - start


def main(words: list[str]) -> None:
    data, rows = Path(os.environ.get("SLEPWIDGET_DATA", "")).resolve(), []
    if not (data / "cells").is_dir():
        return print("Skipped: SLEPWIDGET_DATA names no folder with networks/ and cells/.")
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["SLEPWIDGET_CACHE"] = folder
        for name, table, names in inputs(data):
            for row in re.findall(r"[^;\s][^;\n]*", table):
                if not words or any(word in f"{name}: {row}" for word in words):
                    code, _, peer = row.partition(" | ")
                    own = seconds(code, names)
                    ratio = f"{own / seconds(peer, names):.1f}× `{peer}`" if peer else ""
                    rows.append((own, f"| `{code}` | {name} | {own:.2f} s | {ratio} |"))
    print("| Work | Graph | Time | Against |\n|---|---|--:|---|")
    print(*(line for _, line in sorted(rows, reverse=True)), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
