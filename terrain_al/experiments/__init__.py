"""The scripted operator, the field protocol and the experiments of the papers."""
