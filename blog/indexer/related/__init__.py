"""Keeping the model and the related lists in step with the posts."""
