"""The only code that touches the user's Blender data. It reads that data and works on scratch copies."""
