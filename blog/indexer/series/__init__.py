"""Keeping the series, and the related posts of their parts, in step with the posts."""
