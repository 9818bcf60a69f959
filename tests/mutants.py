"""Seeded damage to the text of a file, and to what a JSON file holds."""

import copy
import json
import re

TEXTS = [
    "",
    " ",
    ".",
    "..",
    "../up",
    "/",
    "*",
    "**/",
    "[",
    "a:b",
    "C:\\x",
    "\0",
    "x" * 5000,
    "나무",
    "{stem}",
    "bake.json",
]
VALUES = [
    *(None, True, False, 0, 1, -1, 3, 0.5, 1e-300, 1e9, 10**9, 1e300, 10**400, float("nan"), "\ud800", *TEXTS),
    *([], [0], [[]], [None] * 3, ["uv1.x"], ["uv9.q"], [1e30] * 3, {}, {"a": 1}, [{}]),
]
TOML_VALUES = [
    *map(json.dumps, TEXTS),
    *("0", "1", "-1", "1.5", "nan", "inf", "true", "1979-05-27", "0x" + "f" * 5000, "[]", "[1]", "[[1]]", "[{}]", "{}"),
    *('["h.png", "h.png"]', '{ from = "*" }', '{ objects = ["a"] }', '"*:*"', '"object"', '"together"', '"loop"'),
]


def garbled(data, chance):
    """Cut short, or with a byte changed, or with a stretch left out or repeated."""
    start = chance.randrange(len(data))
    end, byte = start + chance.randrange(1, 40), bytes([chance.randrange(256)])
    head, part, tail = data[:start], data[start:end], data[end:]
    return chance.choice([head, head + byte + data[start + 1 :], head + tail, head + part * 3 + tail, b"[" * 5000])


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def edited_json(data, chance):
    """With one value replaced, left out, or taken from elsewhere in it. Each key at the top is as likely as another."""
    if chance.random() < 0.1:
        return garbled(data, chance)
    document = json.loads(data)
    top = chance.choice([key for key in document for _ in range(3 if isinstance(document[key], dict) else 1)])
    holder, key = chance.choice([(document, top), *_places(document[top])])
    way = chance.random()
    if way < 0.2:
        del holder[key]
    elif way < 0.35:
        other, other_key = chance.choice(list(_places(holder)))
        holder[key] = copy.deepcopy(other[other_key])
    else:
        holder[key] = chance.choice(VALUES)
    return json.dumps(document).encode()


def edited_toml(data, chance, more_keys):
    """With a line's value replaced, or a line added or left out."""
    if chance.random() < 0.2:
        return garbled(data, chance)
    lines = data.decode().splitlines()
    at = chance.randrange(len(lines))
    own, other = re.split(" = ", lines[at])[0], chance.choice(more_keys)
    value = chance.choice(TOML_VALUES)
    lines[at] = chance.choice(
        [f"{own} = {value}", f"{lines[at]}\n{other} = {value}", f"{lines[at]}\n{other} = {value}", ""]
    )
    return "\n".join(lines).encode()
