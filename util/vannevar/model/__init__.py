"""The data that passes between the layers: requests, effects, verdicts and limits."""
