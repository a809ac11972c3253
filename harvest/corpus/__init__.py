"""Files of every supported format, read as batches of documents."""
