"""The Transformer, its losses, subwords and beam search."""
