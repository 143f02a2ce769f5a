"""Container engines and Compose."""
