"""Languages that take one module each."""
