"""The frozen model of a library, as its files declare it."""
