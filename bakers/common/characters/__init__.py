"""What the bakers of toon characters share."""
