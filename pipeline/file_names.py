"""What a file's name may hold. Windows allows less than other systems, where a user's text is kept as it is."""

import re
import sys

IS_WINDOWS = sys.platform == "win32"
NOWHERE_ALLOWED = re.compile(r"[/\\\x00-\x1f\x7f\ud800-\udfff]")
NOT_ON_WINDOWS = re.compile(r'[<>:"|?*]')
DEVICE = re.compile(r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE)
"""Windows takes these for devices, in any folder and with any suffix."""


def usable(text: str) -> str:
    """With _ for each character that no file's name can hold here."""
    text = NOWHERE_ALLOWED.sub("_", text)
    return NOT_ON_WINDOWS.sub("_", text) if IS_WINDOWS else text


def name_rule(name: str) -> str:
    """The rule that it breaks as the name of a visible file in a folder. Empty if it breaks none."""
    if NOWHERE_ALLOWED.search(name) or not name or name.startswith(".") or name != name.strip().rstrip("."):
        return "Use a name with no slash, and with no dot or space at either end."
    if IS_WINDOWS and (NOT_ON_WINDOWS.search(name) or DEVICE.fullmatch(name)):
        return 'Windows allows none of <>:"|?* in it, and no name of a device, such as CON or NUL.'
    return ""
