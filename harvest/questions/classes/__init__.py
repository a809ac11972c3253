"""Questions about classes and their members."""
