"""From command text to a tree, and from the tree to the simple commands and redirects that it can run."""
