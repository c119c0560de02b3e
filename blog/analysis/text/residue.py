"""Markup that another engine would have expanded, and that an import left in a post's text."""

import re

_RESIDUE = re.compile(
    r"""
    \[ [a-zA-Z][\w-]* \s+ [\w-]+ = [^\]\n]{0,500} \]   # [gallery ids="1,2"]
    | \[ ([a-z][\w-]*) \] [^\s\[]{0,200} \[/ \1 \]     # [cite]10.1000/182[/cite]
    | \[ ([a-z][\w-]*) \] (?= [^\[]{0,2000} \[/ \2 \] ) | \[/ [a-z][\w-]* \]
    | \{\{ [^{}\n]{0,500} \}\} | \{% [^{}\n]{0,500} %\}  # Hugo, Liquid and Jinja
    | \{: [^{}\n]{0,200} \} | \{ (?:filename|static|attach) \} \S*  # kramdown and Pelican
    | < /? [a-z]+ \s+ [\w-]+ = [^<>\n]{0,500} >        # an HTML tag with attributes
    | & \#? \w{2,8} ;
    | \\ [a-zA-Z]{2,}                                  # a LaTeX command
    """,
    re.VERBOSE,
)


def without_residue(text: str) -> str:
    # Looking for five characters is much quicker than the pattern, and most posts have none.
    return _RESIDUE.sub(" . ", text) if any(map(text.__contains__, "[{<&\\")) else text
