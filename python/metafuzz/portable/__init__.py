"""Code that reproducers and regression tests carry with them. The worker shares some of it.

metafuzz copies into a script the definitions and imports that the script names. So these modules
import only `torch`, the standard library, and names from each other. Their top-level names are
unique, and each signature is on one line.
"""
