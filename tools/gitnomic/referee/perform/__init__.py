"""Perform: make the forge, the site and chat show what was planned. Each step is safe to repeat."""
