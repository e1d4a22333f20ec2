"""Everything that makes .qdc source."""
