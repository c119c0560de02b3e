"""Finding runs of posts such as “Part 1” and “Part 2”."""
