"""Questions to answers, by look-up."""
