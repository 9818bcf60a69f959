"""Measures the wang-tiles baker. See docs/wang-tiles.md for the method.

BAKEHOUSE_ASSETS=FOLDER python -m benchmarks.wang_tiles [quality] [bricks] [speed] [large]
"""
