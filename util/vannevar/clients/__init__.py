"""One adapter for each coding agent. An adapter translates, and holds no policy."""
