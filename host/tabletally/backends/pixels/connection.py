"""A connection to one die. It loses no report, and the die can be asked whether it lies level."""

import asyncio
from contextlib import suppress

from bleak import BleakClient
from bleak.backends.device import BLEDevice

from tabletally.backends.pixels import protocol
from tabletally.backends.pixels.die import PixelsDie
from tabletally.backends.pixels.protocol import Battery, Firmware, Motion, Tilt

CONNECT_SECONDS = 10.0
TILT_SECONDS = 0.5


class Connection:
    def __init__(self, die: PixelsDie, device: BLEDevice, firmware: Firmware) -> None:
        self._die, self._firmware = die, firmware
        self._motions: asyncio.Queue[Motion | None] = asyncio.Queue()
        self._tilt: asyncio.Future[Tilt] | None = None
        self._client = BleakClient(
            device, lambda _: self._motions.put_nowait(None), [firmware.service], timeout=CONNECT_SECONDS
        )

    async def open(self) -> None:
        await self._client.connect()
        await self._client.start_notify(self._firmware.notify, lambda _, data: self._receive(bytes(data)))
        self._die.is_connected = True
        await self._send(protocol.REQUEST_BATTERY)

    async def read(self) -> None:
        """Until the die goes away."""
        while (motion := await self._motions.get()) or self._client.is_connected:
            if motion and (face := self._die.rolled(motion)):
                if await self._is_cocked():
                    self._die.land_cocked()
                else:
                    self._die.land(face)

    async def close(self) -> None:
        self._die.is_connected = False
        async with asyncio.timeout(CONNECT_SECONDS):
            await self._client.disconnect()

    async def _is_cocked(self) -> bool:
        """No firmware calls a d20 crooked by itself. With no answer, the roll stands."""
        self._tilt = asyncio.get_running_loop().create_future()
        with suppress(Exception):
            async with asyncio.timeout(TILT_SECONDS):
                await self._send(protocol.REQUEST_TELEMETRY)
                motion, is_level = await self._tilt
                return not is_level and motion.is_still  # on an edge, its face may flicker between two
        return False

    async def _send(self, message: bytes) -> None:
        await self._client.write_gatt_char(self._firmware.write, message, response=False)

    def _receive(self, data: bytes) -> None:
        match message := protocol.read_message(data):
            case Motion():
                self._motions.put_nowait(message)
            case Battery():
                self._die.hear_battery(message)
            case Tilt() if self._tilt and not self._tilt.done():
                self._tilt.set_result(message)
