"""No files import each other in a circle. Biome's noImportCycles checks the same in js/src."""

import grimp
import networkx as nx


def test_no_files_import_each_other_in_a_circle():
    # grimp also finds the imports inside functions and those that serve only types.
    found = grimp.build_graph("slepwidget", cache_dir=None)
    imports = nx.DiGraph(
        {name: found.find_modules_directly_imported_by(name) for name in found.modules}
    )
    assert imports.has_edge("slepwidget.report.figure", "slepwidget.plot.overview_figure")
    # The top of the package names everything for type checkers, and loads none of it.
    imports.remove_node("slepwidget")
    circles = [sorted(files) for files in nx.strongly_connected_components(imports)]
    assert [files for files in circles if len(files) > 1] == []
