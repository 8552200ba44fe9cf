"""Fitting the scan into the parameters of Nav2. Nothing here imports ROS."""
