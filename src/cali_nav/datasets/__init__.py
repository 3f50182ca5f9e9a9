"""Pictures on disk, with or without labels."""
