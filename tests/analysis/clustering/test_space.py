import pytest

from blog.analysis.clustering.space import CategorySpace
from blog.analysis.naming.lexicon import cues_for
from blog.analysis.text.counts import Document, count_terms


@pytest.mark.parametrize("language", ["en", "sw"])
def test_posts_on_one_subject_are_near_although_they_share_no_word(language):
    texts = ["telescope nebula galaxy", "planet comet eclipse", "compost mulch seedling"] * 2
    counted = count_terms(Document("", text) for text in texts)
    cues = cues_for({term: n for n, term in enumerate(counted.terms)}, language)
    vectors = CategorySpace.of(counted.matrix, cues).vectors(counted.matrix)
    itself, same_subject, other = (vectors @ vectors.T).toarray()[0, :3]
    assert itself == pytest.approx(1)
    assert (same_subject > 0.1, other) == (True, 0)
