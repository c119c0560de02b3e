"""The map of the posts, and the trees that join them."""
