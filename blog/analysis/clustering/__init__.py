"""Cosine k-means, and how it follows the author's pins and the blog's growth."""
