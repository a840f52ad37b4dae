"""What a Pico does, and MicroPython for WebAssembly does not: boot.py, main.py, and the raw prompt."""
# ruff: noqa: PTH123, PTH208

import os
import sys

import machine
import outside
import ubinascii

sys.modules["time"] = machine
sys.modules["binascii"] = ubinascii  # as on a Pico. This build wraps it in one that raises other errors
os.chdir("/flash")


def run(name):
    if name in os.listdir():
        with open(name) as file:
            exec(file.read(), {"__name__": "__main__"})


def raw_prompt():
    scope, code, say = {}, bytearray(), sys.stdout.buffer.write
    while True:
        byte = sys.stdin.buffer.read(1)
        if byte == b"\x01":
            say(b"R\x00" if code == b"\x05A" else b"raw REPL; CTRL-B to exit\r\n>")
            code = bytearray()
        elif byte == b"\x04":
            say(b"OK")
            try:
                exec(code.decode(), scope)
                say(b"\x04\x04>")
            except Exception as error:
                say(b"\x04" + repr(error).encode() + b"\x04>")
            code = bytearray()
        else:
            code += byte


while True:
    try:
        run("boot.py")
        names = machine.usb_names
        outside.show(f"usb {names.get(3, machine.unique_id().hex())} {names.get(2, 'Board in FS mode')}")
        run("main.py")
        raw_prompt()
    except machine.Restart:
        outside.show("restart")
        for name in os.listdir():
            sys.modules.pop(name[:-3], None)
