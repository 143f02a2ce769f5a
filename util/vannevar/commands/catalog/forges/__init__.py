"""The clients of GitHub and GitLab."""
