"""Folders of Markdown or HTML, with or without a site generator."""
