"""Posts and pages, and what belongs to them: revisions, tags, related posts and comments."""
