"""The session file and its migrations."""
