"""The learning loop: its settings, pool, questions and label store."""
