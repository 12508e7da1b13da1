"""This machine's addresses, read from its adapters. No packet is sent to find them."""

import re
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network

import psutil

#: Adapters of virtual machines, containers and VPNs, by their names.
VIRTUAL = re.compile(
    r"^(br-|veth|virbr|lx[cd]br|u?tun|tap|wg|zt|ppp|meta$)|docker|podman|wsl|vmware|vmnet|vbox"
    r"|virtualbox|vpn|tailscale|zerotier|wireguard|clash|mihomo|sangfor|bluetooth|蓝牙",
    re.IGNORECASE,
)
#: Windows calls many of them "Ethernet 2". These start the hardware addresses that Hyper-V,
#: VMware, VirtualBox, Cisco's VPN and the TAP driver give out.
VIRTUAL_HARDWARE = ("00:15:5d", "00:50:56", "0a:00:27", "00:05:9a", "00:ff")
PROXIES = IPv4Network("198.18.0.0/15")  # reserved for tests, and so used by proxies' tunnels
WIRELESS = re.compile(r"^wl|wi-?fi|wireless|无线", re.IGNORECASE)
HOTSPOT = "192.168.137.1"  # Windows' mobile hotspot


@dataclass(frozen=True)
class Network:
    """An address of this machine."""

    address: str
    adapter: str
    virtual: bool  #: It is unlikely to lead to the room.


def networks() -> list[Network]:
    """Those that are connected. The likeliest to reach a phone in the room is first."""
    found, states = [], psutil.net_if_stats()
    for adapter, addresses in psutil.net_if_addrs().items():
        if adapter not in states or not states[adapter].isup:
            continue
        hardware = "".join(one.address for one in addresses if one.family == psutil.AF_LINK)
        virtual = hardware.lower().replace("-", ":").startswith(VIRTUAL_HARDWARE)
        virtual |= bool(VIRTUAL.search(adapter))
        for one in (one for one in addresses if one.family == socket.AF_INET):
            address = IPv4Address(one.address)
            if not (address.is_loopback or address.is_link_local):  # the second got no network
                tunnel = address in PROXIES or one.netmask == "255.255.255.255"
                found.append(Network(one.address, adapter, virtual or tunnel))
    return sorted(
        found,
        key=lambda one: (one.virtual, one.address != HOTSPOT, not WIRELESS.search(one.adapter)),
    )
