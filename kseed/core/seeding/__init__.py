"""Ways to choose the first centers, one file a method."""
