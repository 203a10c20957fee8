"""Clusterings of tables that tests put together by hand."""

from kmeans.methods import fit_method
from kmeans.results.clustering import Clustering, place_rows


def best_clustering(dataset, prepared, k):
    found = fit_method(prepared.X, k, "k-means")
    return Clustering(
        **vars(place_rows(prepared.X, found.rule, found.labels)), dataset=dataset, prepared=prepared
    )
