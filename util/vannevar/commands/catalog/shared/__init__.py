"""Handlers and option lists that several ecosystems use. Nothing here describes a program."""
