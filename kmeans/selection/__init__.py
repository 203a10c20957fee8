"""How many clusters there are: scores for each k, the verdict, and stability."""
