"""What the two kinds of cloud share."""
