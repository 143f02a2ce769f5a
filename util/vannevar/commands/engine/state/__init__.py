"""What one analysis has found so far."""
