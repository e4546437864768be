"""Pellucid's benchmark. From the project's root: `python3 -m bench --help`."""
