"""The emitters. Each has `emit(api)`, which gives the text of its files by name."""
