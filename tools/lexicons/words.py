"""The common words of a language, and their vectors from a multilingual model."""

from functools import cache
from pathlib import Path

import numpy as np
import wordfreq
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from blog.analysis.text.languages import term_of
from blog.analysis.text.words import normalised

MODEL = "sentence-transformers/LaBSE"
CACHE = Path.home() / ".cache" / "kindred-lexicons"
# Every form of the commonest words is kept. After those, one form of each stem.
ALL_FORMS = 6000
WORDS = 15_000
# The model is not told a word's language, and takes it for English if it can.
ARTICLES = {"de": "das", "fr": "le", "es": "el", "pt": "um", "it": "il", "nl": "een", "pl": "ten"}
# A word that is this much rarer than in English, in powers of ten, is only borrowed.
BORROWED = 1.0

Vectors = NDArray[np.float32]


@cache
def common_words(language: str) -> list[str]:
    """Commonest first, without stop words."""
    words: list[str] = []
    seen = set()
    for word in map(normalised, wordfreq.top_n_list(language, 4 * WORDS)):
        term = term_of(word, language) if word.isalpha() else None
        if term and (len(words) < ALL_FORMS or term not in seen):
            words.append(word)
            seen.add(term)
    return words[:WORDS]


def word_vectors(language: str) -> Vectors:
    """(words, 768) for `common_words`."""
    return centred(in_context(common_words(language), language), language)


def centred(texts: list[str], language: str) -> Vectors:
    """Vectors of length 1, less what all words of the language have in common."""
    centre = embed(in_context(common_words(language), language), language).mean(axis=0)
    return unit(embed(texts, language) - centre)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def in_context(words: list[str], language: str) -> list[str]:
    """Puts a word of the language before each word that English also has, such as "pain"."""
    if language not in ARTICLES:
        return words
    english = set(common_words("en"))

    def is_native(word: str) -> bool:
        here, there = (wordfreq.zipf_frequency(word, code) for code in (language, "en"))
        return word in english and here > there - BORROWED

    return [f"{ARTICLES[language]} {word}" if is_native(word) else word for word in words]


def embed(texts: list[str], language: str) -> Vectors:
    """(texts, 768). Vectors are kept on disk, so a second run takes seconds."""
    path = CACHE / f"{language}.npz"
    known = {}
    if path.exists():
        with np.load(path) as stored:
            known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if new := sorted(set(texts) - known.keys()):
        model = _model()
        new.sort(key=lambda text: len(model.tokenizer.tokenize(text)))
        for start in range(0, len(new), 256):
            batch = new[start : start + 256]
            known.update(zip(batch, model.encode(batch, batch_size=256), strict=True))
        CACHE.mkdir(parents=True, exist_ok=True)
        np.savez(path, texts=list(known), vectors=np.array(list(known.values()), np.float16))
    return np.array([known[text] for text in texts], np.float16).astype(np.float32)


@cache
def _model() -> SentenceTransformer:
    return SentenceTransformer(MODEL, device="cpu")
