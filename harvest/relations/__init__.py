"""Relations as users write and read them: seeds, wordings, patterns and weights."""
