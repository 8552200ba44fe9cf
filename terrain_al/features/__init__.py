"""Frame in, grid of descriptors out: colour histograms and the network."""
