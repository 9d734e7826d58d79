"""The process that loads PyTorch, and forks a child for each of metafuzz's requests."""
