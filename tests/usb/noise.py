"""Seeded lines that a pod or a table should never send."""

from tabletally.backends import checksummed_lines

WORDS = ["", "-", "0", "1", "-1", "1.5", "x", "@", "1@", "=", "A", "====", str(1 << 29), "9" * 15, "9" * 400]


def damaged(random, line):
    """As a bad cable leaves it, so that its checksum is wrong."""
    at = random.randrange(line.index(b"<") + 1, line.index(b">"))
    wrong = random.choice([b"", b"\n", b"\x03", bytes([line[at] ^ 1 << random.randrange(8)]), b"<"])
    return line[:at] + wrong + line[at + 1 :]


def senseless(random, line):
    """With a word or two changed, dropped or added, under a checksum that is right."""
    words = checksummed_lines.decode(line).split()[1:]
    for _ in range(random.choice([1, 1, 2])):
        at = random.randrange(len(words) + 1)
        words[at : at + random.choice([0, 1, 1, 1, 9])] = random.choice([[], [random.choice(WORDS)]])
    return checksummed_lines.encode(" ".join(words))


def junk(random):
    return random.choice(
        [
            random.randbytes(random.choice([1, 2, 40, 3000])),
            bytes([random.randrange(256)]) * random.choice([1, 2, 3, 5000]),
            b'Traceback (most recent call last):\r\n  File "main.py"\r\n>>> ',
            b"AT+GCAP\r",
        ]
    )
