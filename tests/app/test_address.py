import ctypes
import socket
import struct
import subprocess
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from tabletally.app import address, default_route
from tabletally.app.address import Addresses
from tabletally.cli._running_table import _host
from tabletally.devices.access import Access
from tabletally.util.errors import UserError

WINDOWS = {
    "vEthernet (WSL)": "172.28.96.1",
    "Tailscale": "100.101.5.9",
    "Ethernet 2": "192.168.56.1",  # VirtualBox's
    "Wi-Fi": "192.168.1.23",
}


@pytest.fixture
def network(monkeypatch):
    def fit(adapters, router=None):
        found = [
            ifaddr.Adapter(f"{{GUID-{index}}}", "Adapter", [ifaddr.IP(ip, 24, name)], index)
            for index, (name, ip) in enumerate(adapters.items(), 1)
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
        monkeypatch.setattr(address, "default_adapter", lambda: router and list(adapters).index(router) + 1)

    return fit


@pytest.mark.parametrize(
    ("adapters", "router", "expected"),
    [
        (WINDOWS, "Wi-Fi", "192.168.1.23"),
        (WINDOWS, None, "192.168.1.23"),
        (WINDOWS, "Tailscale", "192.168.1.23"),
        (WINDOWS | {"LAN-Verbindung": "192.168.178.20"}, "LAN-Verbindung", "192.168.178.20"),
        ({"en0": "192.168.1.7", "en5": "10.0.0.4", "utun3": "10.8.0.2"}, "en0", "192.168.1.7"),
        ({"wg0": "10.8.0.2", "eth0": "192.168.1.9"}, "wg0", "192.168.1.9"),
        ({"lo": "127.0.0.1", "eth0": "192.168.1.9", "wlan0": "10.42.0.1"}, "eth0", "10.42.0.1"),
        ({"docker0": "172.17.0.1", "eth0": "192.168.1.9", "wlan0": "169.254.3.4"}, None, "192.168.1.9"),
        ({"lo": "127.0.0.1", "wlan0": ("fe80::1", 0, 2)}, None, "kitchen.local"),
    ],
)
def test_the_joining_link_names_the_address_that_phones_are_likeliest_to_reach(
    network, tmp_path, monkeypatch, adapters, router, expected
):
    monkeypatch.setattr(socket, "gethostname", lambda: "kitchen.local")  # as a Mac has it
    network(adapters, router)
    Addresses(access := Access(tmp_path), "0.0.0.0")
    assert access.address == expected
    Addresses(access, "127.0.0.1")
    assert access.address == "127.0.0.1"


@pytest.mark.parametrize(
    ("adapters", "host", "expected"),
    [
        ({}, "0.0.0.0", "127.0.0.1"),
        ({}, "::1", "::1"),
        ({"eth0": "192.168.1.9"}, "0.0.0.0", "192.168.1.9"),
        ({"eth0": "192.168.1.9"}, "kitchen.local", "kitchen.local"),
    ],
)
def test_the_shell_finds_a_running_table_even_with_no_network(network, tmp_path, adapters, host, expected):
    network(adapters)
    Addresses(access := Access(tmp_path), host)
    assert _host(access) == expected


def test_the_gm_can_pick_only_one_of_the_computers_own_addresses(network, tmp_path):
    network(WINDOWS, "Wi-Fi")
    addresses = Addresses(access := Access(tmp_path), "0.0.0.0")
    addresses.pick("192.168.56.1")
    with pytest.raises(UserError, match="not at that address"):
        addresses.pick("example.com")
    assert access.address == "192.168.56.1"


@pytest.fixture
def on(monkeypatch):
    monkeypatch.setattr(socket, "if_nametoindex", {"wlan0": 3, "eth0": 2, "tun0": 9, "en0": 4}.__getitem__)
    return lambda system: monkeypatch.setattr(sys, "platform", system)


def test_the_default_route_is_read_on_linux(on, tmp_path, monkeypatch):
    on("linux")
    monkeypatch.setattr(default_route, "LINUX_ROUTES", routes := tmp_path / "route")
    assert default_route.default_adapter() is None
    routes.write_text(
        "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT\n"
        "tun0\t00000000\t0100080A\t0003\t0\t0\t0\t00000080\t0\t0\t0\n"
        "wlan0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0\n"
        "eth0\t00000000\t0101A8C0\t0003\t0\t0\t1002\t00000000\t0\t0\t0\n"
    )
    assert default_route.default_adapter() == 3


@pytest.mark.parametrize(
    ("said", "adapter"), [("   route to: default\n    gateway: 10.0.0.1\n  interface: en0\n", 4), ("", None)]
)
def test_the_default_route_is_read_on_macos(on, monkeypatch, said, adapter):
    on("darwin")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=said))
    assert default_route.default_adapter() == adapter


def test_the_default_route_is_read_on_windows(on, monkeypatch):
    def row(mask, adapter, metric):
        return struct.pack("<14I", 0, mask, 0, 0, adapter, 0, 0, 0, 0, metric, 0, 0, 0, 0)

    table = struct.pack("<I", 3) + row(0x80, 9, 1) + row(0, 12, 50) + row(0, 7, 25)

    def read_table(into, size, _sorted):
        size._obj.value = len(table) + 8
        if into is None:
            return 122
        into.raw = table
        return 0

    on("win32")
    windll = SimpleNamespace(iphlpapi=SimpleNamespace(GetIpForwardTable=read_table))
    monkeypatch.setattr(ctypes, "windll", windll, raising=False)
    assert default_route.default_adapter() == 7
