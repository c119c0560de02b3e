"""The background process that keeps related posts and categories up to date."""
