"""How many groups there are and which method finds them: the verdict, scores for each k, and stability."""

from kmeans.selection.choice import Choice, choose_k
from kmeans.selection.contest import choose_method
from kmeans.selection.verdict import Verdict, find_groups

__all__ = ["Choice", "Verdict", "choose_k", "choose_method", "find_groups"]
