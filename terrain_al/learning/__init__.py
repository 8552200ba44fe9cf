"""Arrays in, arrays out: graphs, optimal designs, kernels and projections."""
