"""A scene as a file: a live page, a print figure, a table, or work to open again."""
