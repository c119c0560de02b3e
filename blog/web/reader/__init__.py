"""The pages and feeds that readers see."""
