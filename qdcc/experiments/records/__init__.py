"""What a folder of circuits holds: its manifest, its jobs and their counts."""
