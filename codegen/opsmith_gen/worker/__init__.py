"""The only process of `verify` that imports the library. It answers each line of JSON with another.

It imports nothing else of the generator.
"""
