"""Where facts are looked up."""
