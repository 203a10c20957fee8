"""Data in, Plotly figures or player frames out. A figure is a plain dict in Plotly's JSON schema."""
