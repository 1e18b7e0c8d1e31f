# Builds the wheels and keeps them as artifacts. pyproject.toml has the settings.
name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "cibuildwheel>=3"
      - run: cibuildwheel --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheels
          path: dist/*.whl
      - run: pip wheel --no-deps --wheel-dir dist/generator ./codegen
      - uses: actions/upload-artifact@v4
        with:
          name: generator
          path: dist/generator/*.whl
