"""The commands that change the settings: `allow`, `ask`, `deny`, `forget` and `profile`."""
