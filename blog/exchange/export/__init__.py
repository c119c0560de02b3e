"""The whole blog as Markdown and JSON."""
