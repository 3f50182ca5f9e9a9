"""Pictures, video and pages for people."""
