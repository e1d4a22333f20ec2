"""Programs from English stories: finding them in files and rows, and writing them as texts with tasks."""
