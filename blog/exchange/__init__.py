"""Moving a blog in and out: importers, export and backup."""
