"""A knowledge base in the formats of other programs: streamed, and as its corrections leave it."""
