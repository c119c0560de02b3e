"""Turns the text of a post, as its generator read it, into Markdown or HTML."""
