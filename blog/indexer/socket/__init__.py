"""Questions about a draft, from the web process to the indexer."""
