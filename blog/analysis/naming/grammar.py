"""Turning a phrase as posts use it into a heading, and judging how well it serves as one."""

from collections import Counter
from collections.abc import Callable, Sequence

from blog.analysis.naming.phrases import Use, is_unspaced

# A word used as a noun this often is one. Any other keeps this part of its worth.
NOUN_SHARE = 0.45
NOT_A_NOUN = 0.25
# A vague noun yields to a specific one that is in over half as many posts.
VAGUE_NOUN = 0.55
# One character is often half a word, so a word of two that is nearly as good is preferred.
ONE_CHARACTER = 0.85
# A name of a product or a place is what readers look for. Its capitals give it away.
PROPER_NAME = 1.2
PROPER_SHARE = 0.85
# A heading takes the plural of a count noun: one that is this often plural, or follows "a".
PLURAL_SHARE = 0.25
COUNTED_SHARE = 0.1
# An abstract noun can be counted, but heads a subject in the singular unless it is mostly plural.
ABSTRACT_PLURAL_SHARE = 0.5
# A word that ends this share of its titles says what each post is, as "soup" does.
HEAD_SHARE = 0.7
# Capitals inside a word are deliberate, so this share of such spellings settles the matter.
INNER_CAPITALS = 0.15

_BEFORE_VERBS = "to i we you they can will should would could must not t ll be"
_AFTER_VERBS = "the a an it them your my our their this these up out"
# Nouns about writing and time, which head posts on any subject.
_EMPTY_NOUNS = """
    part post blog article note question answer example introduction guide tip update result
    step thought idea lesson story people person human day week month year time today end best new
    page problem case kind look number review group thing way chapter episode edition round
"""
# Nouns that say little until another word says which kind.
_VAGUE_NOUNS = "model system service application project tool platform product team version"
_ABSTRACT_ENDINGS = "ment", "ance", "ence", "ity", "ness"
_MODIFIER_ENDINGS = "ly", "ical", "ous", "less"
_VERB_CUES = frozenset(_BEFORE_VERBS.split()), frozenset(_AFTER_VERBS.split())
_EMPTY, _VAGUE = (
    frozenset(noun + ending for noun in nouns.split() for ending in ("", "s"))
    for nouns in (_EMPTY_NOUNS, _VAGUE_NOUNS)
)


def heading(
    uses: Sequence[Use], titled: Sequence[Use], language: str, is_written: Callable[[str], bool]
) -> str:
    """The phrase as it is usually written, with capitals.

    `titled` are its uses in titles, and `is_written` says whether any post has a word.
    """
    forms = _spellings(uses)
    text = max(forms, key=lambda form: (not _is_participle(form), forms[form]))
    marked = [form for form in forms if form[1:] != form[1:].lower() and not form.isupper()]
    if (
        len(uses[0].own) == 1
        and sum(map(forms.__getitem__, marked)) > INNER_CAPITALS * forms.total()
    ):
        text = max(marked, key=forms.__getitem__)
    if _keeps_its_case(text, titled):
        return text
    if language != "en":
        return _capitalised(text)
    words = _plural(text, forms, uses, titled, is_written).split(" ")
    return " ".join(word if word == "of" else _capitalised(word) for word in words)


def worth(uses: Sequence[Use], language: str) -> float:
    """About 1. Less for verbs, adjectives, parts of words and empty nouns; more for names."""
    first, *rest = uses[0].own
    if language == "en" and uses[0].own[-1].word.lower() in _EMPTY:
        return NOT_A_NOUN
    character = len(first.word) == 1 and is_unspaced(first.word)
    if rest:
        return NOT_A_NOUN if 2 * sum(map(_is_fragment, uses)) > len(uses) else 1
    if not (character or language == "en"):
        return 1
    plain = [use for use in uses if not use.own[0].word.endswith("ing")]
    # A word mostly in -ing is a noun, like "gardening". In any other, that ending marks the verb.
    share = sum(map(_is_noun, plain if 2 * len(plain) > len(uses) else uses)) / len(uses)
    found = NOT_A_NOUN + (1 - NOT_A_NOUN) * min(1, share / NOUN_SHARE)
    if character:
        return found * ONE_CHARACTER
    if first.word.lower() in _VAGUE:
        return found * VAGUE_NOUN
    return found * PROPER_NAME if _is_proper(uses) else found


def _keeps_its_case(text: str, titled: Sequence[Use]) -> bool:
    """Whether it is a name in small letters, such as jq, pytest or pkg.go.dev."""
    if not (text.isascii() and text.islower()) or " " in text:
        return False
    if "." in text or set(text).isdisjoint("aeiouy"):
        return True
    # It stays small at the head of a title, where this author's other words get a capital.
    whole = [use for use in titled if "-" in text or not _is_joined(use)]
    own = [use.tokens[0].word.islower() for use in whole if use.start == 0]
    others = [use.tokens[0].word.islower() for use in titled if use.start > 0]
    return 2 * sum(own) > len(own) and 2 * sum(others) < len(others)


def _is_proper(uses: Sequence[Use]) -> bool:
    """Whether it keeps its capitals where it stands alone."""
    alone = [use for use in uses if not _is_joined(use)]
    return sum(not use.own[-1].word.islower() for use in alone) > PROPER_SHARE * len(alone)


def _is_joined(use: Use) -> bool:
    """Whether it is part of something longer, as in "sqlite-utils" or "usa.gov"."""
    gaps = [token.gap for token in use.tokens[use.start : use.end + 1 : use.end - use.start]]
    return any(gap in (".", "-", "_", "/") for gap in gaps)


def _is_fragment(use: Use) -> bool:
    """Whether it is joined, or only begins a name, as "Digital" does "Digital Service"."""
    after = use.beside(1)
    goes_on = after and after.term and after.word.istitle() and use.own[-1].word.istitle()
    return bool(goes_on) or _is_joined(use)


def _is_noun(use: Use) -> bool:
    """Whether this use looks like a name, or like the end of a noun phrase."""
    before, after, word = use.beside(-1), use.beside(1), use.own[-1].word
    if use.own[0].gap.endswith(".") or _is_fragment(use):
        return False
    if before and word != word.lower():
        return True
    if _is_participle(word) or (word.endswith(_MODIFIER_ENDINGS) and not word.endswith("ily")):
        return False
    if before and before.word.lower() in _VERB_CUES[0]:
        return False
    return not after or (after.term is None and after.word not in _VERB_CUES[1])


def _spellings(uses: Sequence[Use]) -> Counter[str]:
    """A use that opens a sentence, or is part of something longer, counts for less."""
    written: Counter[str] = Counter()
    for use in uses:
        first, *rest = use.own
        plain = use.start > 0 and not first.gap.strip() and not _is_joined(use)
        written[first.word + "".join(token.gap + token.word for token in rest)] += 4 if plain else 1
    return written


def _plural(
    text: str,
    forms: Counter[str],
    uses: Sequence[Use],
    titled: Sequence[Use],
    is_written: Callable[[str], bool],
) -> str:
    """The plural of a count noun, if the blog has it. Any other phrase stays as it is."""
    if text.endswith("s"):
        return text
    if text.endswith("y") and not text.endswith(("ay", "ey", "oy")):
        plural = text[:-1] + "ies"
    else:
        plural = text + ("es" if text.endswith(("x", "ch", "sh", "ato")) else "s")
    if text.endswith(_ABSTRACT_ENDINGS):
        return plural if forms[plural] > ABSTRACT_PLURAL_SHARE * forms.total() else text
    if forms[plural] >= PLURAL_SHARE * forms.total():
        return plural
    counted = (text.isupper() or not _is_proper(uses)) and (
        sum(map(_is_counted, uses)) >= COUNTED_SHARE * len(uses)
        or sum(use.beside(1) is None for use in titled) >= max(3, HEAD_SHARE * len(titled))
    )
    # A search ignores case, and would take "HTTPS" for the plural of "HTTP".
    exists = counted and (
        plural in forms or (not text.isupper() and is_written(plural.split()[-1]))
    )
    return plural if exists else text


def _is_participle(word: str) -> bool:
    return len(word) > 4 and word.endswith("ed") and not word.endswith("eed")


def _is_counted(use: Use) -> bool:
    """Whether it ends a phrase such as "a thick soup"."""
    words = [token for token in use.tokens[max(use.start - 3, 0) : use.start] if token.term is None]
    return bool(words) and words[-1].word.lower() in ("a", "an") and _is_noun(use)


def _capitalised(word: str) -> str:
    """With a first capital, unless it has capitals of its own, as macOS has."""
    return word[0].upper() + word[1:] if word.islower() else word
