"""Arrays in, arrays out. Read `textbook.py` first, then `lloyd.py`, which is the same loop made fast."""

LARGEST = 1e140  # squares, summed over any table that fits in memory, stay inside float64
