"""The pages where the owner writes and steers."""
