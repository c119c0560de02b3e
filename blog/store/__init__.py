"""The SQLite database: tables, transactions and migrations."""
