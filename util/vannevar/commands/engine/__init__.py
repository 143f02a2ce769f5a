"""The notation in which commands are described, and what turns a described command into effects."""
