"""Three ways to find k groups: k-means, and the mixture and joined cells that are built on it."""

from kmeans.methods.grouping import METHODS, Grouping, Method, fit_method
from kmeans.methods.rules import CenterRule, JoinedRule, MixtureRule, Rule

__all__ = ["METHODS", "CenterRule", "Grouping", "JoinedRule", "Method", "MixtureRule", "Rule", "fit_method"]
