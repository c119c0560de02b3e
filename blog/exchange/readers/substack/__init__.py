"""Substack's export."""
