"""From text to vectors, neighbours and clusters. Knows nothing of SQL or HTTP."""
