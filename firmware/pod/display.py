"""The pod's 128x64 display. All of its controllers are addressed alike, and differ only in how they start."""

from time import sleep_ms  # type: ignore[attr-defined]

from machine import I2C, PWM, SPI, Pin

_WIDTH = 128
_PAGES = 8
_STATUS_OFF = 0x40

_SSD1306 = "ae d580 a83f d300 40 8d14 2002 a1 c8 da12 d9f1 db40 a4 a6"
# What starts each controller, leaving it dark, and the column at which its glass begins.
CONTROLLERS = {
    "ssd1306": (_SSD1306, 0),
    "ssd1309": (_SSD1306, 0),
    "sh1106": ("ae d580 a83f d300 40 ad8b a1 c8 da12 d91f db20 33 a4 a6", 2),
    "st7567": ("ae a3 a0 c8 a6 40 2f 24 811e", 0),
}


class SpiWires:
    def __init__(self, pins: dict[str, int]) -> None:
        # MISO is never used, but if none is named MicroPython takes a pin that may be a key.
        sck, mosi, miso = (Pin(pins[name]) for name in ("sck", "mosi", "miso"))
        self._spi = SPI(pins["sck"] // 8 % 2, baudrate=pins["hertz"], sck=sck, mosi=mosi, miso=miso)
        self._select = Pin(pins["cs"], Pin.OUT, value=1)
        self._is_data = Pin(pins["dc"], Pin.OUT)
        reset = Pin(pins["reset"], Pin.OUT, value=0)
        sleep_ms(10)
        reset(1)
        sleep_ms(100)

    def send(self, commands: bytes | bytearray, data: bytes = b"") -> None:
        self._select(0)
        self._is_data(0)
        self._spi.write(commands)
        if data:
            self._is_data(1)
            self._spi.write(data)
        self._select(1)

    def says_on(self) -> bool:
        return False  # it has no way to answer


class I2cWires:
    def __init__(self, pins: dict[str, int]) -> None:
        self._i2c = I2C(pins["sda"] // 2 % 2, sda=Pin(pins["sda"]), scl=Pin(pins["scl"]), freq=pins["hertz"])
        self._address = pins["address"]

    def send(self, commands: bytes | bytearray, data: bytes = b"") -> None:
        self._i2c.writeto(self._address, b"\x00" + commands)
        if data:
            self._i2c.writeto(self._address, b"\x40" + data)

    def says_on(self) -> bool:
        try:
            return not self._i2c.readfrom(self._address, 1)[0] & _STATUS_OFF
        except OSError:
            return False  # not every module can be read


class Display:
    """Keeps a copy of the picture, so that it can restore a display whose wire was loose."""

    def __init__(self, wires: SpiWires | I2cWires, controller: str, backlight: int | None) -> None:
        self.working = False
        self._wires = wires
        start_up, self._first_column = CONTROLLERS[controller]
        self._start_up = bytes.fromhex(start_up.replace(" ", ""))
        self._backlight = None if backlight is None else PWM(Pin(backlight), freq=20_000, duty_u16=0)
        self._pages = [bytearray(_WIDTH) for _ in range(_PAGES)]
        self._brightness = 0
        self._tells_status = False

    def draw(self, frame: bytes) -> None:
        """A frame is its brightness, 0 for off, and then spans: a page, a column, a length and the bytes."""
        at, size, spans = 1, len(frame), []
        while at < size:
            page, column, length = frame[at], frame[at + 1], frame[at + 2]
            end = at + 3 + length
            if page >= _PAGES or column + length > _WIDTH or end > size:
                raise ValueError("a span does not fit")
            spans.append((page, column, frame[at + 3 : end]))
            at = end
        self._write(spans)
        for page, column, data in spans:  # last, so that the player need not wait for it
            self._pages[page][column : column + len(data)] = data
        if frame[0] != self._brightness:
            self._brightness = frame[0]
            self._light()

    def check(self) -> None:
        """A display that lost power for a moment answers again, but is off until it is started afresh."""
        if self._tells_status and not self._wires.says_on():
            self.working = False
        self._send(b"\xe3")  # does nothing, but must be acknowledged
        if not self.working:
            self.working = True
            self._send(self._start_up)
            self._write([(page, 0, bytes(self._pages[page])) for page in range(_PAGES)])
            self._light()

    def _write(self, spans: list[tuple[int, int, bytes]]) -> None:
        send, first_column, address = self._wires.send, self._first_column, bytearray(3)
        try:
            for page, column, data in spans if self.working else ():
                column += first_column
                address[0], address[1], address[2] = 0xB0 | page, column & 0x0F, 0x10 | column >> 4
                send(address, data)
        except OSError:
            self.working = False

    def _light(self) -> None:
        if self._backlight:
            self._backlight.duty_u16(self._brightness * 257)
        else:
            self._send(bytes((0x81, self._brightness)))
        self._send(b"\xaf" if self._brightness else b"\xae")
        self._tells_status = self.working and self._wires.says_on()

    def _send(self, commands: bytes) -> None:
        if self.working:
            try:
                self._wires.send(commands)
            except OSError:
                self.working = False
