"""One module for each generator: which files it builds, and at which addresses."""
