"""What a table means: text becomes a DataFrame, and a DataFrame becomes edges or a node table."""
