"""What a cluster is about: its name, key words and typical posts."""
