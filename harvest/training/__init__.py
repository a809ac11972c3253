"""Scripts that make the shipped weights. They need the train extra."""
