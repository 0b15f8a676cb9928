"""One importer for each kind of declaration."""
