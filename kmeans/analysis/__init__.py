"""From a source and a `Spec` to clusters: the one path that the app, Python and the command line take."""
