"""What a table means. Text becomes a DataFrame, and a DataFrame becomes edges or a node table.

    text → dialect, titles → rows → header, triangles → text.TextTable
                                                             ↓
                                            DataFrame → table.Table
                                                             ↓
             layouts → edge_list (ends, weights, two_mode, neighbors) or matrix → edges.Edges
             node_table (keys, attributes) → the nodes' columns

Every step decides from evidence: a name, a declared format, or values that fit only one reading.
Where two readings fit, it raises an error that gives the argument for each.
"""
