"""The phrase in one slot of a match: how far it reaches, what a model sees of it, and its value as a date."""
