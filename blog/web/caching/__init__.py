"""Readers' pages, kept as ready bytes until the blog changes."""
