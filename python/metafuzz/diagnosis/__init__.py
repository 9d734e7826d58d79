"""Looks into one mismatch: its cause, whether its call is realistic, and how a process died."""
