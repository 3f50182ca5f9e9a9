"""`cali doctor`: what stands between a robot and its first drive."""
