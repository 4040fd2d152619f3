"""Points: generated, read from files and saved."""
