"""The Python that libraries run under autograd and under torch's tracers.

The generator never imports these modules. It copies them into a library's package `_calls`, and
writes that library's table of overloads in place of this file.
"""
