"""Each post's nearest posts, and the list of them that readers see."""
