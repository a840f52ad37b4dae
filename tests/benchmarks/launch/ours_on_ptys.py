"""`tabletally`, unchanged, on a computer whose USB pods are the ptys that POD_PORTS lists."""

import os

from tabletally.backends.usb.ports import UsbPorts
from tabletally.cli import main

UsbPorts.find = lambda _: os.environ["POD_PORTS"].split()
main()
