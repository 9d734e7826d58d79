"""What users call from their own Python: the package exports these by name."""
