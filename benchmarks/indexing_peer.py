"""The indexer's job done with scikit-learn, to be timed as a whole process.

usage: python -m benchmarks.indexing_peer {plain,tuned} POSTS.jsonl K

It stores nothing and explains nothing. The tuned recipe needs sparse_dot_topn.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

NEIGHBOURS = 10
STARTS = 7


def plain(texts: list[str], k: int) -> None:
    """What the documentation leads one to write."""
    vectors = TfidfVectorizer(stop_words="english", dtype=np.float32).fit_transform(texts)
    NearestNeighbors(n_neighbors=NEIGHBOURS, metric="cosine").fit(vectors).kneighbors()
    KMeans(k, n_init=STARTS, random_state=0).fit(vectors)


def tuned(texts: list[str], k: int) -> None:
    """A trimmed vocabulary, a threaded sparse product, and k-means in 100 dimensions."""
    from sparse_dot_topn import sp_matmul_topn

    trimmed = TfidfVectorizer(stop_words="english", dtype=np.float32, max_df=0.5, min_df=5)
    vectors = trimmed.fit_transform(texts)
    sp_matmul_topn(vectors, vectors.T.tocsr(), NEIGHBOURS + 1, n_threads=os.cpu_count())
    reduced = normalize(TruncatedSVD(100, random_state=0).fit_transform(vectors))
    KMeans(k, n_init=STARTS, random_state=0).fit(reduced)


def main(recipe: str, source: str, k: str) -> None:
    with Path(source).open(encoding="utf-8") as lines:
        texts = [f"{post['title']} {post['body']}" for post in map(json.loads, lines)]
    {"plain": plain, "tuned": tuned}[recipe](texts, int(k))


if __name__ == "__main__":
    main(*sys.argv[1:])
