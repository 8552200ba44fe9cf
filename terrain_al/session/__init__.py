"""The learning loop: its settings, pool, questions and worker."""
