"""Sample arguments and calls, from which `verify` and `diff` both make their own."""
