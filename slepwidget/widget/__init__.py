"""The explorer as a notebook widget. docs/architecture.md describes its messages."""
