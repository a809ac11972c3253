"""Read what release 0.1 stored, in which every kind of row has the shape of a fact."""
