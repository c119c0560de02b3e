"""What every operation shares: routing, access, validation, paging and the schema."""
