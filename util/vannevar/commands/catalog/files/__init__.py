"""Making, copying, packing, finding and showing files."""
