"""What turns masked sentences into translations."""
