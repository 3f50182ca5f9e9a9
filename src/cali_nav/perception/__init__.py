"""From a camera frame to a cost image."""
