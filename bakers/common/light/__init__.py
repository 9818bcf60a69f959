"""What lightmaps, light probes and skies share."""
