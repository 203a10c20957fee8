"""Built-in datasets, reading files, column roles and scaling."""
