"""The part of metafuzz that has to run inside PyTorch."""
