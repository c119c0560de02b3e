"""`python -m blog` is the `blog` command."""

from blog.cli.main import main

main(prog_name="blog")
