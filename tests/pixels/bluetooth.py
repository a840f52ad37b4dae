"""Dice that send the bytes of the maker's firmware, under the real bleak. Only its system backend is ours.

The numbers here are written from the firmware's source, and share nothing with the program's.
"""

import asyncio
import struct
from functools import partial

import bleak
from bleak.backends.characteristic import BleakGATTCharacteristic
from bleak.backends.client import BaseBleakClient
from bleak.backends.scanner import AdvertisementData, BaseBleakScanner
from bleak.backends.service import BleakGATTService, BleakGATTServiceCollection
from bleak.exc import BleakBluetoothNotAvailableError, BleakBluetoothNotAvailableReason, BleakError
from bleak.uuids import normalize_uuid_16

from tabletally.backends.pixels import die, pairing, radio

ROLLED, HANDLING, ROLLING, CROOKED, ON_FACE = 1, 2, 3, 4, 5
INFORMATION = normalize_uuid_16(0x180A)
# The maker id, the base UUID as bluetooth_message_service.h has it, and the TX and RX characteristics.
FIRMWARES = {
    "2025-07": (0x0D39, "5B9BDC8E0C3562A9F2435A7A0000B9A6", 2, 3),
    "2024-03": (0xFFFF, "9ECADC240EE5A9E093F3A3B50000406E", 1, 2),
}


class Die:
    def __init__(self, air, number, name, firmware="2025-07", design=0x71, leds=20):
        self.air, self.number, self.name, self.design, self.leds = air, number, name, design, leds
        self.id = f"{number:08x}"
        self.maker, self._base, self.tx, self.rx = FIRMWARES[firmware]
        self.resting = ON_FACE if firmware == "2025-07" else ROLLED
        self.state, self.face, self.cosine, self.percent, self.charging = self.resting, 1, 1000, 80, False
        self.awake, self.answers, self.client, self.last_broadcast = True, True, None, None
        air.dice[self.id] = self

    def uuid(self, short):
        text = bytes.fromhex(self._base)[::-1].hex()
        return bleak.uuids.normalize_uuid_str(f"{text[:4]}{short:04x}{text[8:]}")

    def broadcast(self):
        if self.awake and not self.client:
            status = bytes([self.leds, self.design, self.state, self.face - 1])
            status += bytes([self.percent | 0x80 * self.charging])
            identity = {INFORMATION: struct.pack("<II", self.number, 1730937600)}
            services = [INFORMATION, self.uuid(1)]
            data = AdvertisementData(self.name, {self.maker: status}, identity, services, None, -60, ())
            self.last_broadcast = data
            self.air.carry(self.id, data)

    def report(self, state, face):
        self.state, self.face = state, face
        self.notify(bytes([3, state, face - 1]))

    def notify(self, message):
        if self.client:
            self.client.notify(bytearray(message))
        self.broadcast()

    def roll(self, face, cosine=998):
        self.cosine = cosine
        for state, up in ((HANDLING, self.face), (ROLLING, 2), (ROLLING, 13), (ROLLED, face)):
            self.report(state, up)

    def handle(self, face):
        self.report(HANDLING, face)
        self.report(self.resting, face)

    def charge(self, percent, charging=False):
        self.percent, self.charging = percent, charging
        self.notify(bytes([34, percent, 2 if charging else int(percent <= 10)]))

    def receive(self, message):
        if message == bytes([33]):
            self.charge(self.percent, self.charging)
        elif message == bytes([26, 1, 0, 0]) and self.answers:
            head = struct.pack("<BhhhiI", 4, -335, 937, -92, self.cosine, 123456)
            self.notify(head + bytes([self.resting, self.face - 1, self.percent]) + bytes(15))

    def sleep(self):
        self.awake = False
        if self.client:
            self.client.drop()

    def wake(self):
        self.awake = True


class Air:
    def __init__(self, monkeypatch):
        self.dice, self.scanners = {}, []
        self.is_on, self.most_connections, self.refused = True, 7, 0
        scanner, client = partial(_Scanner, self), partial(_Client, self)
        monkeypatch.setattr(bleak, "get_platform_scanner_backend_type", lambda: (scanner, "test"))
        monkeypatch.setattr(bleak, "get_platform_client_backend_type", lambda: (client, "test"))
        monkeypatch.setattr(die, "LOST_SECONDS", 0.2)
        monkeypatch.setattr(radio, "RETRY_SECONDS", 0.02)
        monkeypatch.setattr(pairing, "ONE_THROW_SECONDS", 0)

    @property
    def connected(self):
        return [die for die in self.dice.values() if die.client]

    def carry(self, address, data):
        for scanner in self.scanners:
            if scanner.is_allowed_uuid(data.service_uuids):
                device = scanner.create_or_update_device(address, address, data.local_name, None, data)
                scanner.call_detection_callbacks(device, data)

    async def run(self):
        while True:
            for each in self.dice.values():
                each.broadcast()
            await asyncio.sleep(0.005)


class _Scanner(BaseBleakScanner):
    def __init__(self, air, callback, services, _mode, **_):
        super().__init__(callback, services)
        self._air = air

    async def start(self):
        if not self._air.is_on:
            reason = BleakBluetoothNotAvailableReason.POWERED_OFF
            raise BleakBluetoothNotAvailableError("No powered Bluetooth adapters found.", reason)
        self._air.scanners.append(self)

    async def stop(self):
        self._air.scanners.remove(self)


class _Client(BaseBleakClient):
    name = mtu_size = pair = unpair = read_gatt_char = None
    read_gatt_descriptor = write_gatt_descriptor = stop_notify = None

    def __init__(self, air, device, **options):
        super().__init__(device, **options)
        self._air, self._die = air, air.dice[device.address]
        self.notify = lambda _message: None

    @property
    def is_connected(self):
        return self._die.client is self

    async def connect(self, pair, **_):
        if len(self._air.connected) >= self._air.most_connections or not self._die.awake:
            self._air.refused += 1
            raise BleakError("le-connection-abort-by-local")
        self._die.client, self.services = self, BleakGATTServiceCollection()
        self.services.add_service(service := BleakGATTService(None, 1, self._die.uuid(1)))
        for handle, short, does in ((2, self._die.tx, "notify"), (3, self._die.rx, "write-without-response")):
            uuid = self._die.uuid(short)
            self.services.add_characteristic(
                BleakGATTCharacteristic(None, handle, uuid, [does], lambda: 20, service)
            )

    async def disconnect(self):
        if self.is_connected:
            self.drop()

    def drop(self):
        self._die.client = None
        self._disconnected_callback()

    async def start_notify(self, characteristic, callback, **_):
        assert "notify" in characteristic.properties
        self.notify = callback

    async def write_gatt_char(self, characteristic, data, response):
        if not self.is_connected:
            raise BleakError("Not connected")
        assert "write-without-response" in characteristic.properties
        self._die.receive(bytes(data))
