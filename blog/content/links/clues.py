"""What an address that leads nowhere says about the page that it was meant for."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from blog.content.links import addresses, names
from blog.content.media.filetypes import CONTENT_TYPES

MAX_LENGTH = 500
TELLING_WORDS = 3

# Punctuation of the sentence around a link, which mail and chat programs take for a part of it.
_DEBRIS = re.compile(r"""[\s/.,;:!?'"“”‘’)\]>*_…。，）]+$""")
# What other engines put after a page's name, or serve beneath it.
_AFTER_NAME = re.compile(
    r"(?:/(?:index|readme)\.\w{2,5}|/page/\d+"
    r"|(?<=.)(?<!/posts)/(?:amp|embed|print|trackback|comment-page-\d+))+$"
)
_PAGE_TYPE = re.compile(r"\.(?:s?html?|md|markdown|rst|php|aspx?)$")
_MEDIUM_ID = re.compile(r"-(?=[a-f]*\d)[0-9a-f]{11,12}$")
_FILE_TYPES = {
    *CONTENT_TYPES,
    *("jpeg", "avif", "bmp", "ico", "tif", "tiff", "css", "js", "json", "csv", "txt", "zip", "gz"),
}
_DATED_NAME = re.compile(r"((?:19|20)\d\d)-(\d\d)-\d\d-(?=.)")
_DATED_FOLDER = re.compile(r"/((?:19|20)\d\d)(?:/(\d\d?))?(?=/|$)")
# The folders in which engines keep posts. A name in any other may be of something else entirely.
_POST_FOLDER = re.compile(r"(?:_?post|blog|article|archive|page|note)s?|entry|p|index\.php|\{.*\}")
_HOST = re.compile(r"www\..+|[a-z0-9.-]+\.(?:com|org|net|edu|gov|io|dev)")


@dataclass(frozen=True, slots=True)
class Clues:
    path: str  # decoded, in lower case and without debris
    folders: tuple[str, ...]
    last: str  # the part that names the page, as it was written
    name: str  # that part's key, without a date or a file type
    words: str  # the key of the link's words
    year: int | None
    month: int | None
    may_be_cut: bool  # it ends as a slug would that had lost its last word
    is_file: bool
    is_foreign: bool  # another site's address that lacks its https://

    @property
    def folder(self) -> str:
        return self.folders[-1] if self.folders else ""

    @property
    def is_among_posts(self) -> bool:
        """Whether only a post would be there. A link to a Markdown file is to a post's source."""
        return all(map(_POST_FOLDER.fullmatch, self.folders)) or self.last.endswith(".md")

    @property
    def is_telling(self) -> bool:
        """Whether the name is so long that it is hardly that of anything else, wherever it is."""
        words = [stem for stem in names.stems(self.name) if len(stem.encode()) > 2]
        return sum(not word.isdigit() for word in words) >= TELLING_WORDS


def read(request: str, url: str, words: str = "", *, embedded: bool = False) -> Clues:
    """`url` is the setting. Its host and prefix may have got into the path."""
    asked = unquote(addresses.path_of(request)[-MAX_LENGTH:]).lower()  # some are encoded twice
    path = _AFTER_NAME.sub("", _DEBRIS.sub("", asked))
    own = {part.removeprefix("www.") for part in url.lower().split("/")}
    *folders, last = [part.strip() for part in path.split("/")]
    folders = [part for part in folders if part.removeprefix("www.") not in {"", *own}]
    name = _MEDIUM_ID.sub("", _PAGE_TYPE.sub("", last))
    dated = _DATED_NAME.match(name)
    date = dated or _DATED_FOLDER.search(path.rpartition("/")[0])
    return Clues(
        path=path,
        folders=tuple(folders),
        last=last,
        name=names.key(name[dated.end() :] if dated else name),
        words=names.key(words),
        year=int(date[1]) if date else None,
        month=int(date[2]) if date and date[2] else None,
        may_be_cut=asked.endswith(("-", "_", ".", "…")),
        is_file=embedded or ("." in last and last.rpartition(".")[2] in _FILE_TYPES),
        is_foreign=any(map(_HOST.fullmatch, (*folders, last))),
    )
