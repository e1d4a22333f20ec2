"""A page that shows how a task gets its answer."""
