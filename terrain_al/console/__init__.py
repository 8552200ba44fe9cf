"""The web page on which an operator answers."""
