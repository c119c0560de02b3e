import pytest


@pytest.mark.parametrize(
    ("code", "file", "address"),
    [
        ({"gatsby-config.js": "{path: `${__dirname}/content`}"}, "content/blog/a/index.md", "/a/"),
        (
            {"next.config.js": "", "lib/a.ts": "join(process.cwd(), '_posts')"},
            "_posts/a.md",
            "/posts/a",
        ),
        ({"next.config.js": ""}, "app/(blog)/n/a/page.mdx", "/n/a"),
        ({"docusaurus.config.ts": ""}, "blog/2021-03-25-a.md", "/blog/2021/03/25/a"),
    ],
)
def test_only_the_posts_that_the_code_names_are_public(read, code, file, address):
    site = read(code, f"{file} content/notes/b.md old/posts/c.md")
    assert (site.public, site.at(address)) == ({file}, file)
    assert site.in_doubt == {"content/notes/b.md", "old/posts/c.md"}


@pytest.mark.parametrize(
    "code", ["ignore: ['**/a.md']", "query(`all(filter: {frontmatter: {live: {eq: true}}})`)"]
)
def test_code_that_chooses_posts_is_heeded(read, code):
    site = read({"gatsby-config.js": f"{{path: './posts', {code}}}"}, "posts/a.md")
    assert site["posts/a.md"].status != "published"
