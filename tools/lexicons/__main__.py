"""Makes the lexicons that categories are named from. See docs/naming.md.

usage: python -m tools.lexicons [LANGUAGE ...]
"""

import gzip
import json
import sys

from blog.analysis.naming.lexicon import FOLDER
from tools.lexicons.classes import classes_in
from tools.lexicons.subjects import LANGUAGES, cues_in, read_subjects


def write(language: str) -> None:
    subjects = read_subjects()
    lexicon = {
        "subjects": [subject.names[language] for subject in subjects],
        "cues": [
            {word: round(weight, 1) for word, weight in cues.items()}
            for cues in cues_in(language, subjects)
        ],
        "classes": classes_in(language),
    }
    text = json.dumps(lexicon, ensure_ascii=False, separators=(",", ":"))
    (FOLDER / f"{language}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    for code in sys.argv[1:] or LANGUAGES:
        write(code)
