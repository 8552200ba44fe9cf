"""The rendered world, its courses and its driver."""
