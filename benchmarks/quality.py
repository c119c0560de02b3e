"""Scores related posts, categories, tags and search against the labels of real blogs.

Each file is JSON Lines as `blog import` reads it. A post's `category`, `tags` and `links` (the
slugs of the posts it links to) are the answers: the blog under test is never given them,
except that tags are suggested for each post from those of the others.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from benchmarks.labelled import Labelled, Unlabelled
from benchmarks.quality_words import key_words, slips, tags
from benchmarks.trial import Trial

SHOWN = 5
RANDOM_SEEDS = range(5)
PINS = 3
ANSWERS = 10

Scores = dict[str, float]


def related(blog: Labelled) -> Scores:
    """Of the five places (fewer where fewer posts are right), the share that hold a right post."""
    with Trial(blog) as trial:
        trial.add(len(blog.posts))
        ours = trial.related()
    vectors = blog.tfidf()
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, -1)
    theirs = np.argsort(-cosines, axis=1).tolist()
    return {
        kind + whose: mean(
            len(set(found[:SHOWN]) & right) / min(SHOWN, len(right))
            for found, right in zip(lists, answers, strict=True)
            if right
        )
        for kind, answers in (("topic", blog.same_topic()), ("link", blog.linked()))
        for whose, lists in (("", ours), ("_sklearn", theirs))
        if any(answers)
    }


def categories(blog: Labelled) -> Scores:
    """The adjusted Rand index, with the number of categories given and unaided."""
    blog, truth = blog.grouped()
    k, vectors = truth.max() + 1, blog.tfidf()
    with Trial(blog) as trial:
        unaided = adjusted_rand_score(truth, trial.add(len(truth)))
        ours = [adjusted_rand_score(truth, trial.refit(k, seed)) for seed in RANDOM_SEEDS]
    theirs = (KMeans(k, n_init=7, random_state=n).fit_predict(vectors) for n in RANDOM_SEEDS)
    baseline = mean(adjusted_rand_score(truth, labels) for labels in theirs)
    return {"ari": mean(ours), "ari_unaided": unaided, "ari_sklearn": baseline}


def pins(blog: Labelled) -> Scores:
    """With three random posts pinned to each category, the share of the others filed right."""
    blog, truth = blog.grouped()
    k, vectors, ours, theirs = truth.max() + 1, blog.tfidf(), [], []
    for rng in map(np.random.default_rng, RANDOM_SEEDS):
        seeds = [rng.choice(np.flatnonzero(truth == n), PINS, replace=False) for n in range(k)]
        free = ~np.isin(np.arange(len(truth)), seeds)
        with Trial(blog) as trial:
            trial.add(len(truth), index=False)
            ids = np.array([trial.pin(f"c{n}", rows, index=False) for n, rows in enumerate(seeds)])
            ours.append((trial.refit(k, 0) == ids[truth])[free].mean())
        starts = normalize(np.vstack([vectors[rows].toarray().mean(axis=0) for rows in seeds]))
        theirs.append((KMeans(k, init=starts).fit_predict(vectors) == truth)[free].mean())
    return {"accuracy": mean(ours), "accuracy_sklearn": mean(theirs)}


def niche(blog: Labelled) -> Scores:
    """On a blog that organised itself, a small subject gets its name, three pins and ten answers.

    The answers go to the first post of each list in "more like these" in turn. The three pins are
    left out of every figure, and `disturbed` counts the posts on other subjects that moved.
    """
    found = []
    with Trial(blog) as trial:
        before = trial.add(len(blog.posts))
        for name, right, seeds in blog.niches(PINS):
            free = ~np.isin(np.arange(len(right)), seeds)
            with trial.undone():
                category = trial.pin(trial.unused(name), seeds)
                after = trial.places()
                for number in range(ANSWERS):
                    if (row := trial.asked_about(category, inside=number % 2 == 1)) is not None:
                        trial.answer(category, row, right[row])
                drawn, taught = (free & (at == category) for at in (after, trial.places()))
            wanted, disturbed = free & right, (before != after) & ~right
            counted = drawn & right, drawn, taught & right, taught, wanted, disturbed
            found.append([posts.sum() for posts in counted])
    if not found:
        return {}
    hits, drawn, later_hits, taught, wanted, disturbed = np.array(found).T
    return {
        "f1": mean(2 * hits / (drawn + wanted)),
        "precision": hits.sum() / max(drawn.sum(), 1),
        "disturbed": disturbed.mean(),
        "f1_answered": mean(2 * later_hits / (taught + wanted)),
    }


def strays(blog: Labelled) -> Scores:
    """Six posts on foreign subjects are published. They should get no category and no matches."""
    own, foreign = len(blog.posts), Labelled.read(Path(__file__).with_name("strays.jsonl")).posts
    with Trial(Labelled(blog.posts + foreign)) as trial:
        trial.add(own)
        unfiled, matches = trial.add(own + len(foreign)) == 0, trial.related()[own:]
    return {
        "strays_unfiled": unfiled[own:].mean(),
        "own_unfiled": unfiled[:own].mean(),
        "related_per_stray": mean(map(len, matches)),
    }


def growth(blog: Labelled) -> Scores:
    """The blog grows from 24 posts in twenty steps: how it ends, and how many posts each moves."""
    blog, truth = blog.by_date().grouped()
    with Trial(blog) as trial:
        steps = [trial.add(end) for end in np.unique(np.linspace(24, len(truth), 21, dtype=int))]
    with Trial(blog) as trial:
        fresh = trial.add(len(truth))
    moves = (
        np.mean(old != new[: len(old)]) / (len(new) - len(old)) for old, new in pairwise(steps)
    )
    return {
        "ari_grown": adjusted_rand_score(truth, steps[-1]),
        "ari_fresh": adjusted_rand_score(truth, fresh),
        "moved_per_post": mean(moves),
    }


def mean(values: Iterable[float]) -> float:
    return float(np.mean(list(values)))


def main() -> None:
    measures: dict[str, Callable[[Labelled], Scores]] = {
        measure.__name__: measure
        for measure in (related, categories, pins, niche, strays, growth, tags, slips, key_words)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    columns = defaultdict(list)
    for path in arguments.files:
        try:
            scores = measures[arguments.measure](Labelled.read(path))
        except Unlabelled:
            scores = {}
        print(f"{path.stem:14}", _row(scores) or "lacks the labels for this measure", flush=True)
        for name, value in scores.items():
            columns[name].append(value)
    print(f"{'mean':14}", _row({name: mean(values) for name, values in columns.items()}))


def _row(scores: Scores) -> str:
    return "  ".join(f"{name} {value:.3f}" for name, value in scores.items())


if __name__ == "__main__":
    main()
