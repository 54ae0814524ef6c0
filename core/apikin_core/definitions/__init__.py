"""What a caller needs to call an operation, and how its schemas are written and cut."""
