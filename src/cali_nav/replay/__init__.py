"""`cali replay`: the stack's own objects, run on a recording."""
