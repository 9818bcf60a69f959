"""Plants as parts with pivots: finding them, storing them for the wind, and reading them back."""
