"""Chance, similar nodes, viewpoints, identifiers and the explanations, in a page."""

import re

import networkx as nx
import numpy as np
from playwright.sync_api import expect

import slepwidget as sw


def test_the_line_says_when_a_selection_is_no_more_than_chance(show):
    graph = sw.Graph(nx.planted_partition_graph(4, 25, 0.5, 0.05, seed=0))
    scattered = range(0, 96, 4)
    view = show(graph, scattered, 24, color=np.arange(100) // 25)
    result = sw.analysis.chance(sw.eigenbasis(graph).slepians(scattered, 24))
    view.says("no more concentrated than chance")
    expect(view.root).to_contain_text(re.compile(rf"p = {str(result.p_value)[:3]}\d"))
    expect(view.root).to_contain_text("does not stand out")
    view.press("2")
    view.has_selected(25)
    expect(view.status).not_to_contain_text("chance")


def test_select_similar_nodes_finds_the_rest_of_a_group(show):
    graph = sw.datasets.depression()
    view = show(graph, [1], 3)
    view.press("Selection", "Select similar nodes")
    expect(view.root).to_contain_text("Added 7 similar nodes.")
    assert view.copied(graph).selection == list(range(1, 9))
    view.press("Undo")
    view.has_selected(1)


def test_positions_in_space_turn_to_the_top_the_side_and_the_front(show):
    graph = nx.path_graph(4)
    view = show(graph, position=np.eye(4)[:, :3])
    for name, rotation in [("Top", (0, 90)), ("Side", (90, 0)), ("Front", (180, 0))]:
        view.picker("Viewpoint").select_option(label=f"{name} view")
        assert view.copied(graph).rotation == rotation


def test_barcodes_are_drawn_only_if_asked_for(show):
    barcodes = [f"AAACATACAACCAC-{k}" for k in range(6)]
    view = show(nx.path_graph(barcodes))
    assert not view.named_in_slepian_view() & set(barcodes)
    view.press("Style")
    view.picker("Label").select_option(label="Node label")
    view.picture(view.slepian)
    assert view.named_in_slepian_view() & set(barcodes)


def test_every_term_is_explained_on_hover_and_on_focus(show):
    view = show(sw.datasets.depression(), range(1, 9), 3)
    terms = {
        "share of the nodes": view.status.get_by_text("Shannon number"),
        "The concentration μ": view.status.get_by_text("μ₁"),
        "The operator": view.root.get_by_text("Modularity", exact=True).first,
        "The criterion": view.picker("Criterion"),
        "The map": view.knob,
        "The bandwidth W": view.root.get_by_role("spinbutton", name="W", exact=True),
        "The amber band": view.root.get_by_role("checkbox", name="Chance"),
    }
    for words, control in terms.items():
        control.focus()
        expect(view.tooltip).to_contain_text(words)
        expect(view.tooltip).to_be_in_viewport(ratio=1)
        view.page.keyboard.press("Escape")
        expect(view.tooltip).to_be_hidden()
    view.has_selected(8)
    for words, control in terms.items():
        control.hover()
        expect(view.tooltip).to_contain_text(words)
