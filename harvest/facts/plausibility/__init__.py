"""What the harvest as a whole says for or against each fact."""
