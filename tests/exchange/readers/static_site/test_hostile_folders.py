"""A folder can neither lead the import out of itself nor keep it busy."""

import os

import pytest
from dulwich.objects import Blob, Commit, Tree
from dulwich.repo import Repo

from blog.errors import TooLarge
from blog.exchange.readers.static_site import git_log, patterns
from tests.exchange.readers.static_site.pages import post

ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{number}: &a{number} [{f'*a{number - 1}, ' * 9}]\n" for number in range(1, 12)
)


@pytest.mark.parametrize(
    "settings",
    [
        {"hugo.yaml": "contentDir: ../outside"},
        {"hugo.yaml": "module: {mounts: [{source: ../outside, target: content}]}"},
        {"_config.yml": "source: ../outside\ninclude: [../outside]"},
        {"pelicanconf.py": 'PATH = "../outside"'},
        {".eleventy.js": 'export default {dir: {includes: "../outside"}}'},
    ],
)
def test_nothing_outside_is_read(write, read, settings):
    outside = write({"secret.md": post("author: Secret", "Secret")}, "outside")
    folder = write({"a.md": "---\nlayout: secret.md\n---\n{% include ../outside/secret.md %}"})
    (folder / "content").symlink_to(outside)
    (folder / "b.md").symlink_to(outside / "secret.md")
    site = read(settings)
    assert set(site) == {"a.md"}
    assert "Secret" not in repr(site)


@pytest.mark.parametrize(
    "settings",
    [
        {"_config.yml": ALIASES + "plugins: *a11"},
        {"pelicanconf.py": "A = ['x']\n" + "A = [A, A, A, A]\n" * 20 + "IGNORE_FILES = A"},
        {"next.config.js": "join(" * 30_000},
    ],
)
def test_settings_that_grow_without_end_leave_posts_in_doubt(read, settings):
    assert read(settings, "a.md").in_doubt == {"a.md"}


def test_front_matter_that_grows_without_end_is_taken_as_typed(read):
    assert read({"a.md": post(ALIASES + "tags: *a11")})["a.md"].tags == ["*a11"]


def test_a_gitignore_of_endless_wildcards_still_holds(read):
    ignored, other = f"{'a' * 60}b.md", f"{'a' * 60}.md"
    site = read({".gitignore": "*a" * 25 + "*b.md"}, f"{ignored} {other}")
    assert (site.in_doubt, site.public) == ({ignored}, {other})


def test_a_pattern_that_would_never_finish_ends_the_import(read, monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.01)
    with pytest.raises(TooLarge, match="takes too long"):
        read({"hugo.yaml": "ignoreFiles: ['(a|aa)+$']"}, f"content/{'a' * 90}.md")


def test_a_commit_of_endless_folders_gives_no_dates(write, read, monkeypatch):
    monkeypatch.setattr(git_log, "MAX_LISTING_BYTES", 10_000)
    with Repo.init(write({"a.md": "Text"})) as repo:
        objects = [Blob.from_string(b"x")]
        for mode in (0o100644, *[0o40000] * 9):
            tree = Tree()
            for number in range(10):
                tree.add(b"%d" % number, mode, objects[-1].id)
            objects.append(tree)
        commit = Commit()
        commit.tree, commit.message = objects[-1].id, b"Write"
        commit.author = commit.committer = b"A <a@example.org>"
        commit.author_time = commit.commit_time = 0
        commit.author_timezone = commit.commit_timezone = 0
        for each in (*objects, commit):
            repo.object_store.add_object(each)
        repo.refs[b"HEAD"] = commit.id
    assert read({}).public == {"a.md"}


def test_a_pipe_in_the_repository_is_not_read(write, read):
    folder = write({"a.md": "Text", ".git/HEAD": "ref: refs/heads/main\n", ".git/objects/a": ""})
    os.mkfifo(folder / ".git/packed-refs")
    assert read({}).public == {"a.md"}
