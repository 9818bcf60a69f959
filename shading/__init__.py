"""A runtime shader is written once, in a small language, and read by three back ends."""
