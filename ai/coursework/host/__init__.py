"""The process that a student's code runs in.

It loads the file as `python FILE` would, and then answers requests. An adapter turns each request
into a call of the student's function. The process is told nothing but those requests. It starts
once for each student, so this package imports nothing else of Glassbox, and little of Python.
"""

FLAG = "--host-agent"
"""A bundle has no Python to start. Given this first, its own program calls `serve.main`."""
ADAPTER = "glassbox_adapter"
"""The module with `call(function, request)`. The name is one that no student's helper has."""
