"""Who may change the blog: the owner, and programs with a token."""
