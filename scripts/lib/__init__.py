"""Code that the Python scripts share."""
