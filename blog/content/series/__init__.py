"""Series: posts that are read in order, as the engine finds them and the author decides."""
