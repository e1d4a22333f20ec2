"""From counts to scores, and what the counts leave in doubt."""
