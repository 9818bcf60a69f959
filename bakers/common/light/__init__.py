"""What lightmaps and light probes share."""
