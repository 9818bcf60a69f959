"""What the open sea and the shore share."""
