"""Programs that run a project's named tasks."""
