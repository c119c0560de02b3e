"""The HTML that other engines' shortcodes and cards turn into."""

import re
from html import escape

_VIDEO = re.compile(r"https?://(?:www\.|m\.)?(?:youtu\.be/|youtube\.com/watch|vimeo\.com/\d)")
_ARGUMENT = re.compile(
    r"""(?:([\w-]+)\s*=\s*)?(?:"(.*?)"(?=[\s,]|$)|'(.*?)'(?=[\s,]|$)|([^\s,]\S*))""", re.DOTALL
)


def arguments(text: str) -> dict[str, str]:
    """A shortcode's arguments. Those without a name are keyed "0", "1" and so on."""
    found: dict[str, str] = {}
    position = 0
    for name, double, single, bare in _ARGUMENT.findall(text.strip()):
        found[name.lower() or str(position)] = double or single or bare
        position += not name
    return found


def image(src: str, alt: str = "") -> str:
    return f'<img src="{escape(src)}" alt="{escape(alt)}">'


def link(url: str, content: str = "") -> str:
    return f'<a href="{escape(url)}">{content or escape(url)}</a>'


def figure(content: str, caption: str = "", css_class: str = "") -> str:
    """`content` and `caption` are HTML."""
    opening = f'<figure class="{escape(css_class)}">' if css_class else "<figure>"
    return f"{opening}{content}{f'<figcaption>{caption}</figcaption>' if caption else ''}</figure>"


def code_block(code: str, language: str = "") -> str:
    opening = f'<code class="language-{escape(language)}">' if language else "<code>"
    return f"<pre>{opening}{escape(code, quote=False)}</code></pre>"


def player(tag: str, src: str) -> str:
    return f'<{tag} controls src="{escape(src)}"></{tag}>'


def embed(url: str) -> str:
    """A video's player, or else a link: other embeds need scripts from other sites."""
    return f'<iframe src="{escape(url)}"></iframe>' if _VIDEO.match(url) else link(url)
