"""What a table means. Text becomes a DataFrame, and a DataFrame becomes edges or a node table.

1. `rows` finds a text's rows, with `dialect` for the separator, `comments` and `titles`.
2. `header` tells whether the first row is a header, and `headings` names the columns.
3. `text` has pandas parse the rows, and `triangles` makes a triangular matrix square. The result
   is a `table.Table`. A user's data frame becomes one directly, through `frames`.
4. `layouts` chooses between `edge_list` (with `ends`, `weights`, `layer_column`, `two_mode`,
   `neighbors` and `numbering`) and `matrices` (with `grid`). Each gives `edges.Edges`.
5. `sections` refuses what is not one table under one header.
6. `node_table` joins a table of nodes, with `keys` for its labels and `attributes` for positions.

Every step decides from evidence: a name (`names`, `roles`), a declared format, or values that fit
only one reading (`cells`, `overlap`). Values outrank a name. Where two readings fit, or the result
is implausible, it raises an error that gives the argument for each.

A heading is one cell of the header. A gap is a missing value, a word is a cell that is no number,
logical value or gap, and a fraction is a number that is not whole. Blanks are spaces and tabs.
A two-mode network is bipartite. A table's layout is its form: edges, a matrix or neighbours.
"""
