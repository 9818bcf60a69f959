"""What more than one baker needs."""
