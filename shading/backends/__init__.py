"""Readers of a traced shader: EEVEE nodes, numpy arrays, and source text."""
