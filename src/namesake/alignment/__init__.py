"""Word alignment, which both prepares training pairs and matches masks."""
