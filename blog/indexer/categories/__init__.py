"""Filing posts in categories, and storing what pages show about them."""
