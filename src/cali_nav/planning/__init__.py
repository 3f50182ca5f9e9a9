"""From cost images and odometry to a safe command."""
