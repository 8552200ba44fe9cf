"""The commands of `terrain-al`: a module with `run(args)` for each."""
