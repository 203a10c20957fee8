"""Arrays in, arrays out. Read `textbook.py` first, then `lloyd.py`, which is the same loop made fast."""
