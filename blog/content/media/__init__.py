"""Uploaded images, documents and recordings."""
