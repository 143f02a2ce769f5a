"""From effects to a verdict. Policy sees effects and the user's settings, never command syntax."""
