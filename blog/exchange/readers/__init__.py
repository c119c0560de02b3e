"""One reader a format. Each yields `Entry` records and notes what it changed or left out."""
