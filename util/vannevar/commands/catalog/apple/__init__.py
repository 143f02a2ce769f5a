"""Swift and Xcode."""
