"""Cluster profiles, saved models and exports, all read from one frozen `Clustering`."""
