"""Categories: what the author decides about them, and what the engine found."""
