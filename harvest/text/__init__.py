"""Text to symbols: tokens, chunks, roles, references, and the view that patterns are matched on."""
