"""The studio, where the author sees and steers the categories."""
