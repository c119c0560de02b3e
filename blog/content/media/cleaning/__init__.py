"""Making an uploaded file fit to serve, and free of any location. It runs in its own process."""
