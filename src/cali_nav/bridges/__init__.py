"""Links between the stack's topics and other systems."""
