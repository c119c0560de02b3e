"""From the entries that a reader yields to posts, media and redirects in the blog."""
