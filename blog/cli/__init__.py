"""The `blog` command. Commands translate arguments and print; the rules live elsewhere."""
