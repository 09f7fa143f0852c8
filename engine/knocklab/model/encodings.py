"""Text from a file that a spreadsheet may have saved."""

from charset_normalizer import from_bytes

from knocklab.model.errors import InputError

# With the codec that also drops a byte-order mark.
ENCODINGS = {"utf_8": "utf_8_sig", "utf_16": "utf_16", "cp1252": "cp1252"}


def encoding_of(data: bytes) -> str:
    # The first that fits, since the library's own pick takes UTF-8's minus sign for cp1252.
    fitting = from_bytes(data, cp_isolation=[*ENCODINGS], threshold=100, preemptive_behaviour=False)
    names = {name for match in fitting for name in match.could_be_from_charset}
    for name in ENCODINGS:
        if name in names and (name == "utf_16" or b"\0" not in data):
            return ENCODINGS[name]
    raise InputError("This is not text. From a spreadsheet, save it as CSV.")
