"""Jobs: running them, recording them, and checking and previewing what they wrote."""
