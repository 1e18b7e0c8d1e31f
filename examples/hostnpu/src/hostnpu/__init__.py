"""Importing this package gives Opsmith the devices `npu:0` and `npu:1`."""

from pathlib import Path

import opsmith

LIBRARY = Path(__file__).with_name("libhostnpu.so")

opsmith.backends.load(LIBRARY)
opsmith.utils.rename_privateuse1_backend("npu")
opsmith.utils.generate_methods_for_privateuse1_backend()
