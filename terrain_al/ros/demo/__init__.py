"""The nodes that stand in for a camera and an operator, and the demo that runs them."""
