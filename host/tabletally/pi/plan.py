"""What it takes to turn Raspberry Pi OS into a table, and to turn it back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tabletally.config import Config, load_config
from tabletally.config.camera import require_camera_extra
from tabletally.config.parts import Build
from tabletally.config.wires import Wires
from tabletally.devices.access import Access
from tabletally.pi.boot import Boot, buses_in_the_way
from tabletally.pi.card_settings import CardSettings
from tabletally.pi.hotspot import Hotspot
from tabletally.pi.steps import Machine, Step, source_text
from tabletally.util.errors import UserError

CONFIG = "/etc/tabletally/table.toml"
GAMES = "/var/lib/tabletally"
VERSIONS = "/opt/tabletally"  # files/install.sh makes one environment here for each version
HOTSPOT_PICTURE = "/etc/tabletally/hotspot.png"

_BOOT_CONFIG, _BOOT_CMDLINE = "/boot/firmware/config.txt", "/boot/firmware/cmdline.txt"
_HOTSPOT_PROFILE = "/etc/NetworkManager/system-connections/tabletally-hotspot.nmconnection"
_HOSTS_TEMPLATE = "/etc/cloud/templates/hosts.debian.tmpl"
_SCENARIO = "/etc/tabletally/scenario.toml"
_UNITS = "/etc/systemd/system"
_UNIT = f"{_UNITS}/tabletally.service"

# Where each file goes: its source in files/, and what it is for.
_FILES = {
    "/etc/sysusers.d/tabletally.conf": ("sysusers.conf", "a user without privileges"),
    "/etc/tmpfiles.d/tabletally.conf": ("tmpfiles.conf", "that user's folders"),
    "/etc/modules-load.d/tabletally.conf": ("modules.conf", "drivers for I²C, USB serial ports and cameras"),
    "/etc/udev/rules.d/70-tabletally.rules": ("tabletally.rules", "access to the pins and the tower"),
    _UNIT: ("tabletally.service", "the table, from boot"),
    f"{_UNITS}/tabletally-poweroff.path": ("tabletally-poweroff.path", "Shut down on the GM's pod"),
    f"{_UNITS}/tabletally-poweroff.service": ("tabletally-poweroff.service", "the power-off itself"),
    f"{_UNITS}/tabletally-clock.path": ("tabletally-clock.path", "the time from the GM's phone"),
    f"{_UNITS}/tabletally-clock.service": ("tabletally-clock.service", "setting the clock"),
    "/etc/systemd/journald.conf.d/tabletally.conf": ("journald.conf", "a system log that outlasts a reboot"),
    "/etc/NetworkManager/conf.d/tabletally.conf": ("network-manager.conf", "Wi-Fi power saving off"),
    "/usr/local/bin/tabletally": ("wrapper.sh", "the command"),
}
_PACKAGES = {"mosquitto": "/usr/sbin/mosquitto", "avahi-daemon": "/usr/sbin/avahi-daemon"}
_HOTSPOT_PACKAGES = {"dnsmasq-base": "/usr/sbin/dnsmasq"}


@dataclass(frozen=True)
class Install:
    """An option left at None keeps what the Pi has."""

    pi: Machine
    environment: Path
    build: Build | None = None
    name: str | None = None
    hotspot: bool | None = None
    card: CardSettings | None = None  # what `sd-card` chose, at a card's first boot

    @classmethod
    def of_card(cls, pi: Machine, environment: Path, card: CardSettings) -> "Install":
        return cls(pi, environment, card.build, card.table, card.hotspot is not None, card)

    def plan(self) -> list[Step]:
        return [
            *self._packages(),
            *self._files(),
            *self._boot(),
            *self._rename(),
            *self._hotspot(),
            *self._start(),
            *self._remove_other_versions(),
        ]

    def notes(self) -> Iterator[str]:
        boot = _read_boot(self.pi)
        if not self.pi.live:
            yield f"This is a rehearsal: files change only under {self.pi.root}, and no command is run."
        if boot.own_i2c_speed not in (None, 400_000):
            yield (
                f"Your own I²C speed of {boot.own_i2c_speed} Hz in {_BOOT_CONFIG} is kept. "
                "Delete that setting and run this again for 400 kHz."
            )
        if self.hotspot:
            yield "After a reboot the Pi's Wi-Fi is the hotspot, and joins no other network."
            if "ieee80211_regdom=" not in boot.cmdline:
                yield "Wi-Fi stays off until it has a country: set one with sudo raspi-config."

    @cached_property
    def host_name(self) -> str:
        if self.name is None:
            return self.pi.read("/etc/hostname").strip() or "raspberrypi"
        return checked_host_name(self.name)

    @cached_property
    def config(self) -> Config:
        if not self.pi.has(CONFIG):
            return Config(wires=Wires(build=self.build or "standard"))
        config = load_config(self.pi.path(CONFIG))
        if self.build not in (None, config.wires.build):
            raise UserError(
                f"{CONFIG} is yours, and says the {config.wires.build} build. "
                f'Write build = "{self.build}" under [wires] there, and run this again.'
            )
        if config.data and not config.data_folder().resolve().is_relative_to(GAMES):
            raise UserError(f"{CONFIG}: the service can write only under {GAMES}, so take out `data`.")
        if config.camera.name:
            require_camera_extra()  # or the running table would be stopped for one that cannot start
        return config

    @cached_property
    def network(self) -> Hotspot | None:
        if self.card:
            return self.card.hotspot
        existing = Hotspot.from_profile(self.pi.read(_HOTSPOT_PROFILE))
        if self.hotspot is None:
            return existing
        return (existing or Hotspot.new(self.host_name)) if self.hotspot else None

    @cached_property
    def awaits_reboot(self) -> bool:
        """Whether the table must wait for a reboot to get its pins."""
        return any(self._boot()) or (bool(self.config.wires.displays) and not self.pi.has("/dev/i2c-1"))

    def _packages(self) -> Iterator[Step]:
        wanted = _PACKAGES | (_HOTSPOT_PACKAGES if self.network else {})
        if missing := [package for package, program in wanted.items() if not self.pi.has(program)]:
            yield from self.pi.run("apt-get", "update")
            yield from self.pi.run("apt-get", "install", "--yes", "--no-install-recommends", *missing)
        if "mosquitto" in missing or self.card:  # a first boot may have been cut short just here
            # The table starts a broker of its own, and Debian's would take its port.
            yield from _switch_off(self.pi, "mosquitto")

    def _files(self) -> Iterator[Step]:
        for name, (source, why) in _FILES.items():
            text = source_text(source).replace("@PROGRAM@", str(self.environment / "bin/tabletally"))
            yield from self.pi.write(name, text, why, 0o755 if source.endswith(".sh") else 0o644)
        keys = ""
        if self.card and self.card.table:
            keys += f'table = "{self.card.table}"\n'
        if self.card and self.card.scenario:
            keys += f'scenario = "{_SCENARIO}"\n'
            yield from self.pi.write(_SCENARIO, self.card.scenario, "the first game", 0o600)
        if not self.pi.has(CONFIG):
            build = self.config.wires.build
            text = source_text("table.toml").replace("@KEYS@", keys).replace("@BUILD@", build)
            yield from self.pi.write(CONFIG, text, f"your configuration, for the {build} build")

    def _boot(self) -> Iterator[Step]:
        if not self.config.wires.displays:  # USB pods use nothing on the header
            yield from _restore_boot(self.pi)
            return
        pins = self.config.wires.pi_pins
        boot = _read_boot(self.pi).with_ours(pins)
        why = [
            "I²C on, at a steady speed",
            *(f"{bus} off, since keys use its pins" for bus in buses_in_the_way(pins)),
        ]
        # config.txt goes first, because it records what cmdline.txt loses.
        yield from self.pi.write(_BOOT_CONFIG, boot.config, "; ".join(why))
        yield from self.pi.write(_BOOT_CMDLINE, boot.cmdline, "a serial console only if its pins are free")

    def _rename(self) -> Iterator[Step]:
        if self.name is None:
            return
        entry = f"127.0.1.1\t{self.host_name}"
        hosts, found = re.subn(r"(?m)^127\.0\.1\.1\s+\S+", entry, self.pi.read("/etc/hosts"), count=1)
        yield from self.pi.write("/etc/hosts", hosts if found else f"{entry}\n{hosts}", "the new name")
        if self.pi.has("/etc/cloud/cloud.cfg.d"):
            keep = "/etc/cloud/cloud.cfg.d/99-keep-hostname.cfg"
            yield from self.pi.write(keep, "preserve_hostname: true\n", "cloud-init leaves the name alone")
        # Where the Imager named the Pi, cloud-init writes /etc/hosts from this at every boot.
        if template := self.pi.read(_HOSTS_TEMPLATE):
            template = re.sub(r"(?m)^127\.0\.1\.1\s.*", entry, template, count=1)
            yield from self.pi.write(_HOSTS_TEMPLATE, template, "the new name")
        yield from self.pi.run("hostnamectl", "set-hostname", self.host_name)
        yield from self.pi.run("systemctl", "restart", "avahi-daemon")

    def _hotspot(self) -> Iterator[Step]:
        if not self.network:
            yield from _remove_hotspot(self.pi)
            return
        if not self.pi.has("/usr/bin/nmcli"):
            raise UserError("A hotspot needs NetworkManager, which this Pi does not have.")
        # Not switched on now, which would cut off whoever is running this over Wi-Fi.
        if not Hotspot.from_profile(self.pi.read(_HOTSPOT_PROFILE)):
            yield from self.pi.write(_HOTSPOT_PROFILE, self.network.profile(), "the hotspot", 0o600)
        yield from self.pi.write(HOTSPOT_PICTURE, self.network.picture(), "its QR code, to print")

    def _start(self) -> Iterator[Step]:
        """Each of these is harmless to repeat, so a run that was cut short is finished by the next."""
        yield from self.pi.run("systemd-sysusers", "tabletally.conf")
        yield from self.pi.run("systemd-tmpfiles", "--create", "tabletally.conf")
        yield from self.pi.run("systemctl", "daemon-reload")
        if self.card:
            yield from self._admit_printed_link(self.card.printed_key_hash)
        yield from self.pi.run("systemctl", "enable", "tabletally")
        yield from self.pi.run("sync")  # people pull the plug instead of rebooting
        if self.awaits_reboot:
            yield from self.pi.run("systemctl", "stop", "tabletally")
        else:
            yield from self.pi.run("systemctl", "restart", "systemd-modules-load")
            yield from self.pi.run("systemctl", "restart", "tabletally")

    def _admit_printed_link(self, key_hash: str) -> Iterator[Step]:
        def admit() -> None:
            folder = self.pi.path(str(self.config.data_folder(under=Path(GAMES))))
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            Access(folder).set_printed_key(key_hash)

        yield from self.pi.run("systemctl", "stop", "tabletally")
        yield Step("Let in the GM's printed link", admit)
        yield from self.pi.run("chown", "--recursive", "tabletally:", GAMES)

    def _remove_other_versions(self) -> Iterator[Step]:
        for version in sorted(self.pi.path(VERSIONS).glob("*")):
            if (name := f"{VERSIONS}/{version.name}") != str(self.environment):
                yield from self.pi.remove(name)


def checked_host_name(name: str) -> str:
    if not re.fullmatch(r"[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?", name, re.ASCII | re.IGNORECASE):
        raise UserError(f"The name {name!r} must be 1 to 32 letters, digits and inner hyphens.")
    return name.lower()


def uninstall(pi: Machine) -> Iterator[Step]:
    """The games, the configuration and the user who owns them stay."""
    if pi.has(_UNIT):
        yield from _switch_off(pi, "tabletally")
    yield from _restore_boot(pi)
    yield from _remove_hotspot(pi)
    for name in _FILES:
        yield from pi.remove(name)
    yield from pi.run("systemctl", "daemon-reload")
    yield from pi.remove(VERSIONS)


def _restore_boot(pi: Machine) -> Iterator[Step]:
    boot = _read_boot(pi).without_ours()
    yield from pi.write(_BOOT_CMDLINE, boot.cmdline, "the serial console back")
    yield from pi.write(_BOOT_CONFIG, boot.config, "our lines out")


def _switch_off(pi: Machine, service: str) -> Iterator[Step]:
    """In two commands, because `disable --now` refuses to work in a card's image."""
    yield from pi.run("systemctl", "disable", service)
    yield from pi.run("systemctl", "stop", service)


def _remove_hotspot(pi: Machine) -> Iterator[Step]:
    yield from pi.remove(_HOTSPOT_PROFILE)
    yield from pi.remove(HOTSPOT_PICTURE)


def _read_boot(pi: Machine) -> Boot:
    if not (pi.has(_BOOT_CONFIG) and pi.has(_BOOT_CMDLINE)):
        raise UserError(
            f"There is no {pi.path(_BOOT_CONFIG)} with a cmdline.txt beside it, so this is not "
            "Raspberry Pi OS Bookworm or later. On another computer, try `tabletally sim`."
        )
    return Boot(pi.read(_BOOT_CONFIG), pi.read(_BOOT_CMDLINE))
