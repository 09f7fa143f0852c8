"""Text from a file that a spreadsheet may have saved."""

from knocklab.model.errors import InputError, quoted


def text_of(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """With a remark on its encoding, unless that is UTF-8."""
    from bs4 import UnicodeDammit  # slow to load

    if encoding or not data:
        try:
            text = data.decode(encoding := encoding or "utf-8").removeprefix("\ufeff")
        except LookupError:
            raise InputError(f"{quoted(encoding)} is no encoding. Try cp1250 or utf-16.") from None
        except ValueError:
            raise InputError(f"The file is not in the encoding {quoted(encoding)}.") from None
    else:
        found = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
        text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    if "\0" in text:
        raise InputError(f"This is not text in {encoding}. If it is text, give its encoding.")
    return text, f"The text is read as {encoding}, not as UTF-8." * (encoding != "utf-8")
