"""The lists and tables that plugins keep in custom fields, in PHP's notation or as JSON."""

import re

from blog.exchange.readers.fields import json_in

# A string's stated length is in bytes, and is often wrong after a search and replace.
_TOKEN = re.compile(
    r's:\d+:"(?P<string>.*?)";(?=[sibdaO]:|N;|\}|$)|[ibd]:(?P<number>[^;]*);|N;'
    r'|(?P<open>(?:a|O:\d+:"[^"]*"):\d+:\{)|(?P<close>\})',
    re.DOTALL,
)
MAX_DEPTH = 50


def load(text: str) -> object:
    """Tables become dicts, and everything else text. What cannot be read stays as it is."""
    if text.startswith(("{", "[")):
        return json_in(text, dict) or json_in(text, list)
    tables: list[list[object]] = [[]]
    position = 0
    while len(tables) < MAX_DEPTH and (token := _TOKEN.match(text, position)):
        position = token.end()
        if token["open"]:
            tables.append([])
        elif token["close"] and len(tables) > 1:
            items = tables.pop()
            tables[-1].append(dict(zip(map(str, items[::2]), items[1::2], strict=False)))
        else:
            tables[-1].append(token["string"] or token["number"] or "")
    return tables[0][0] if tables[0] else text
