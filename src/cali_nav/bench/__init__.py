"""`cali bench`: how fast the stack is, beside the paper's pipeline and the bare model."""
