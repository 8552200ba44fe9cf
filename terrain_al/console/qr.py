"""The console's address as a QR code in the terminal, since nobody can type the token."""

import contextlib
import fcntl
import io
import ipaddress
import socket
import struct
import sys

EVERY_NETWORK = ('0.0.0.0', '::')

_SIOCGIFADDR = 0x8915  # Asks Linux for an interface's IPv4 address.
_WHITE_ON_BLACK, _PLAIN = '\x1b[97;40m', '\x1b[0m'  # So that it scans under any theme.


def address_for_a_phone(host: str) -> str | None:
    """Return an address by which a phone can reach a listener on `host`, if there is one.

    Phones seldom know a robot's name, so for every network this is the Wi-Fi's address, or else
    the first other one.
    """
    if host == '::':  # Its socket takes no IPv4.
        return socket.gethostname()
    if host != '0.0.0.0':
        return None if ipaddress.ip_address(host).is_loopback else host
    own = sorted(_own_addresses().items(), key=lambda item: not item[0].startswith('wl'))
    return next(filter(address_for_a_phone, (address for _, address in own)), None)


def print_code(address: str) -> None:
    """Print an address and its code, if the terminal can show one."""
    import qrcode  # It brings in Pillow, which a console on loopback need not wait for.

    code, drawn = qrcode.QRCode(error_correction=qrcode.ERROR_CORRECT_L), io.StringIO()
    code.add_data(address)
    code.print_ascii(drawn, invert=True)
    rows = ''.join(f'{_WHITE_ON_BLACK}{row}{_PLAIN}\n' for row in drawn.getvalue().splitlines())
    with contextlib.suppress(OSError, UnicodeError):
        rows.encode(sys.stderr.encoding or 'utf-8')  # Standard error would print it escaped.
        print(f'{rows}Scan this with a phone to open {address}', file=sys.stderr, flush=True)


def _own_addresses() -> dict[str, str]:
    addresses = {}
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as unbound:
        for _, name in socket.if_nameindex():
            with contextlib.suppress(OSError):  # It has no address.
                reply = fcntl.ioctl(unbound, _SIOCGIFADDR, struct.pack('40s', name.encode()))
                addresses[name] = socket.inet_ntoa(reply[20:24])
    return addresses
