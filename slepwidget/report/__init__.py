"""A scene as a file: a live page, a print figure, a table, or saved work (.slep).

`page` and `notebook` write HTML. `page_data` decides what they hold, and `markup` has
the elements that they share. `archive` writes saved work: `description` lists its fields, `series`
encodes its columns and `values` their cells. Every file goes to disk through `writing`.
"""
