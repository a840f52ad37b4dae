"""Shell commands with which the kernel plays a Pico on USB. /dev/ttyGS0 is the Pico's end of the cable."""

_GADGET = "/sys/kernel/config/usb_gadget/pico"
PLUG_IN = f"echo dummy_udc.0 >{_GADGET}/UDC"
UNPLUG = f"echo >{_GADGET}/UDC"


def make(product="Board", serial_number="0"):
    return f"""
        modprobe --all dummy_hcd libcomposite && mkdir {_GADGET} && cd {_GADGET} &&
        mkdir strings/0x409 configs/c.1 functions/acm.0 && ln -s functions/acm.0 configs/c.1 &&
        echo 0x2e8a >idVendor && echo 0x0005 >idProduct &&
        echo {product} >strings/0x409/product && echo {serial_number} >strings/0x409/serialnumber"""
