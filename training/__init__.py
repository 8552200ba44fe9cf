"""Makes the weights of the network in `terrain_al.features`. The package never imports this."""
