"""A notebook as one offline page with its explorers live.

`run` executes it in a kernel that has `displays` loaded. `cell_html` turns each cell into HTML,
and `document` joins them.
"""
