"""Timings that anyone can take on their own blog. See docs/performance.md."""
