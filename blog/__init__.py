"""Kindred, a blog engine that organises itself."""
