"""Networks, training and export: the only user of torch."""
