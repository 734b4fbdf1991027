"""Dropping what is invisible from finished HTML."""

from gitnomic.formats.text import clean

_PLAIN = bytes([*b"\t\n", *range(32, 127)])


def cleaned(html: str) -> str:
    """`clean` is slow on a long page, so it is first tried on the few unusual characters."""
    data = html.encode(errors="surrogatepass")
    unusual = data.translate(None, _PLAIN).decode(errors="surrogatepass")
    return html if clean(unusual) == unusual else clean(html)
