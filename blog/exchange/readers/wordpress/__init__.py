"""WordPress's export."""
