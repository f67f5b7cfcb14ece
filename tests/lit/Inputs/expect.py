"""Holds the messages on standard input against the `// error: TEXT` and `// warning: TEXT` comments of a file."""
import pathlib
import re
import sys

source = pathlib.Path(sys.argv[1])
wanted = [(number, *found.groups()) for number, line in enumerate(source.read_text().splitlines(), 1)
          if (found := re.search(r"\S.* // (error|warning): (.*)$", line))]
given = re.findall(r"^(.*?):(\d+):\d+: (error|warning): (.*)$", sys.stdin.read(), re.M)


def fits(one, message):
    return message[0].endswith(source.name) and (int(message[1]), message[2]) == one[:2] and one[2] in message[3]


faults = [f"missing: {one}" for one in wanted if not any(fits(one, message) for message in given)]
faults += [f"unexpected: {message[1:]}" for message in given if not any(fits(one, message) for one in wanted)]
sys.exit("\n".join(faults) if faults or not wanted else 0)
