"""The hotspot, on the kernel's simulated radios. The second one is a phone's, in a network of its own."""

import re

from tests.virtual_pi import cards


def test_a_phone_joins_the_hotspot_and_reaches_the_table(make_pi):
    pi = make_pi(cards.installed_card())
    pi.switch_on()
    pi.wait_for_table()
    said = pi.run("sudo tabletally setup --hotspot --name tavern --yes", user="pi")
    password = re.search(r"Its Wi-Fi is tavern, password (\w+)", said)[1]
    pi.reboot()
    pi.switch_on("modules_load=mac80211_hwsim")
    pi.wait_for_table()
    pi.wait_until("nmcli device | grep 'wlan0.* connected.*hotspot'")
    # These radios never save power, so all that can be seen is that the setting is read.
    assert "wifi.powersave=2" in pi.run("NetworkManager --print-config")

    phone = "ip netns exec phone"
    pi.run(f"""
        ip netns add phone && iw phy phy1 set netns name phone &&
        wpa_passphrase tavern {password} >/run/phone.conf &&
        {phone} wpa_supplicant -B -i wlan1 -c /run/phone.conf""")
    lease = pi.run(f"{phone} busybox udhcpc -i wlan1 -q -n -t 20 -s /bin/true")
    address = re.search(r"lease of (10\.42\.0\.\d+)", lease)[1]
    pi.run(f"{phone} ip address add {address}/24 dev wlan1")
    assert "<html" in pi.run(f"{phone} busybox wget -qO- http://10.42.0.1:8020/")
    assert "http://10.42.0.1:8020/" in pi.run("tabletally logins", user="pi")
