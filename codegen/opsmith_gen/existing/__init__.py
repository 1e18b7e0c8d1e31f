"""Reads the interface of an extension module that Opsmith did not generate.

`files` finds its stubs, or `docstrings` makes some. `reading` turns them into the `model`, with
`scopes` for their names and `hints` for their annotations.
"""
