"""Facts from English text, by learned surface patterns."""
