"""From what a person typed to the lines of corrections that it means in a store."""
