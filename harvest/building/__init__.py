"""From the sources that matching leaves to a version's tables. These steps know nothing of where they run."""
