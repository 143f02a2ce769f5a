"""Programs that convert pictures, sound, video and documents."""
