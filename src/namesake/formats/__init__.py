"""Every file format, as units: one registry, and one module for each format."""
