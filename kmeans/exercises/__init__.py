"""k-means by hand: worked tables in exact fractions, homework and marking."""
