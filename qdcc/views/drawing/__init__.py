"""Pictures of texts, diagrams and circuits."""
