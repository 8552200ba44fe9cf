"""Labels in, model out; descriptors in, mask out."""
