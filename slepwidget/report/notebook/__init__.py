"""A notebook as one offline page with its explorers live.

`run` executes it in a kernel that has `displays` loaded. `outputs` and `prose` turn its cells into
HTML, and `document` joins them.
"""
