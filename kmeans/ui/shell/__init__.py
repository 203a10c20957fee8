"""What every page stands on: navigation, the URL, widgets, the server, and the user's work."""
