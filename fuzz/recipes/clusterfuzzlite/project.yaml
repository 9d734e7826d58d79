language: c
