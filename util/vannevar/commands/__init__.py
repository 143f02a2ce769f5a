"""What commands do. This package reports effects and never holds a verdict."""
