"""Looking after the archive: links, redirects, series and tags."""
