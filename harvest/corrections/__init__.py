"""What a person has changed about a harvest: the text file, and its effect on facts and patterns."""
