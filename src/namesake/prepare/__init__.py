"""All that mines or adds training pairs, and turns them into arrays."""
