"""A plugin with the fixtures of libraries that are built already, for a Python without Opsmith."""

from importlib import import_module

import pytest


@pytest.fixture
def fastnorm():
    return import_module("fastnorm")


@pytest.fixture
def roamer():
    return import_module("roamer")
