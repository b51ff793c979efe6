"""Many runs at once: their folders and records, the grid that batches them, and their comparison."""
