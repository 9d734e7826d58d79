"""The worker process, which runs cases on PyTorch for the program's worker client."""
