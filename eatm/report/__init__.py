"""Output for people: the terminal and HTML."""
