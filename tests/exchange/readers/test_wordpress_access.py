import pytest

from tests.exchange.exports import category, item, meta, term, told, wxr

ULTIMATE = (
    'a:3:{{s:26:"_um_custom_access_settings";b:{0};s:14:"_um_accessible";i:{1};'
    's:27:"_um_restrict_custom_message";s:7:"Log in!";}}'
).format
LEAKY = 'a:2:{{s:15:"visibility_type";s:4:"{}";s:12:"only_visible";a:0:{{}}}}'.format


def block(settings, name="paragraph"):
    return f"<!-- wp:{name} {settings} --><p>Words.</p><!-- /wp:{name} -->"


def visibility(controls):
    return block(f'{{"blockVisibility":{{"controlSets":[{{"id":1,"controls":{controls}}}]}}}}')


def statuses(load, blog, cases, post):
    load(wxr(*(post(number, f"p{number}", case) for number, case in enumerate(cases))))
    return {case: blog.posts[f"p{number}"].status for number, case in enumerate(cases)}


def test_a_custom_field_that_restricts_makes_a_post_private_and_its_look_alikes_do_not(load, blog):
    closed = [
        ("_wpmem_block", "2"),
        ("um_content_restriction", ULTIMATE(1, 2)),
        ("patreon-level", "5"),
        ("rcp_subscription_level", "any"),
        ("rcp_user_level", 'a:1:{i:0;s:6:"editor";}'),
        ("rcp_access_level", "3"),
        ("_is_paid", "1"),
        ("_members_access_role", "subscriber"),
        ("_issuem_leaky_paywall_visibility", LEAKY("only")),
        ("s2member_ccaps_req", 'a:1:{i:0;s:5:"music";}'),
        ("groups-read", "2"),
        ("_ca_level", "12"),
        ("_acme_members", "1"),
        ("pms-content-restrict-user-status", "loggedin"),
        ("memberful_acl", 'a:1:{s:4:"plan";a:1:{i:7;i:7;}}'),
        ("_acme_access", "gold"),
        ("acme_required_tier", "2"),
        ("acme_visibility", "members"),
        ("membersOnly", "yes"),
        ("_acme_locked", "on"),
        ("premium", "1"),
        ("_acme_paywall_settings", '{"enabled":true,"mode":"metered"}'),
        ("wpf-settings", 'a:1:{s:12:"lock_content";b:1;}'),
        ("_acme_is_public", "0"),
        ("acme_for_registered_users", "1"),
        ("_wpmem_products", 'a:1:{i:0;s:4:"gold";}'),
        ("acme_unlock_with", "key"),
        ("acme_access", "deny"),
        ("audience", "members"),
        ("_acme_options", '{"wide":true,"require_login":true}'),
    ]
    ordinary = [
        ("_wpmem_block", "0"),
        ("um_content_restriction", ULTIMATE(0, 0)),
        ("patreon-level", "0"),
        ("rcp_user_level", 'a:1:{i:0;s:3:"all";}'),
        ("rcp_access_level", "None"),
        ("rcp_show_excerpt", "1"),
        ("_issuem_leaky_paywall_visibility", LEAKY("default")),
        ("_jetpack_newsletter_access", "everybody"),
        ("_jetpack_newsletter_tier_id", "0"),
        ("_jetpack_memberships_contains_paid_content", ""),
        ("_wc_memberships_force_public", "no"),
        ("_wc_memberships_use_custom_content_restricted_message", "yes"),
        ("_members_access_error", "Sorry, this is for members."),
        ("_edit_lock", "1600000000:1"),
        ("_theme_breadcrumbs_visibility", "hide"),
        ("_ez-toc-visibility_hide_by_default", "1"),
        ("_acme_paywall_settings", '{"enabled":false,"mode":"metered"}'),
        ("_social_access_token", "abc"),
        ("_members_only", "field_5f3a"),
        ("band_members", "Four"),
        ("_mailchimp_subscribers", "1200"),
        ("role", "Baker"),
        ("audience", "Beginners"),
        ("_wpcopy_protection", "1"),
        ("wheelchair_access", "yes"),
        ("dietary_restrictions", "vegan"),
        ("_acme_is_public", "1"),
        ("_elementor_data", '[{"settings":{"role":"Baker","block":"yes"}}]'),
    ]
    found = statuses(load, blog, closed + ordinary, lambda n, s, f: item(n, s, extra=meta(*f)))
    assert found == dict.fromkeys(closed, "private") | dict.fromkeys(ordinary, "published")


def test_a_restricted_part_makes_a_post_private_and_its_look_alikes_do_not(load, blog):
    names = (
        "restrict wpmem_logged_in um_loggedin membership members private s2If mepr-active hide "
        "wcm_restrict swpm_protected ihc-hide-content groups_member sociallocker ppwp "
        "content_control acme_vip restrict_video acme-subscribers-only user_is student "
        "level-gold acme_sell_this patreon_content show_if pay2view hidepost DAP"
    )
    closed = [
        *(f"Teaser [{name} id=1]The rest[/{name}]" for name in names.split()),
        '[acme_show role="subscriber"]The rest[/acme_show]',
        '[acme_box password="rye"]The rest[/acme_box]',
        "Teaser\n\n[acme_paywall]\n\nThe rest",
        '[cleeng_content id="1" description="The rest" price="0.49"]The rest[/cleeng_content]',
        '[acme level="gold"]The rest[/acme]',
        '[acme_column role="subscriber"]The rest[/acme_column]',
        "Teaser<!--paywall-->The rest",
        "Teaser<!-- wp:jetpack/paywall /-->The rest",
        block("{}", "premium-content/subscriber-view"),
        block('{"levels":["1"]}', "pmpro/membership"),
        block("{}", "acme/restricted-area"),
        block('{"um_is_restrict":true,"um_who_access":"1"}'),
        block('{"contentControls":{"rules":{"user":{"userStatus":"logged_in"}}}}'),
        block('{"editorskit":{"loggedin":true,"loggedout":false}}'),
        block('{"acmeConditions":[{"type":"user_is_logged_in"}]}'),
        visibility('{"userRole":{"visibilityByRole":"user-role","restrictedRoles":["editor"]}}'),
        visibility('{"dateTime":{"schedules":[{"start":"2999-01-01T00:00:00"}]}}'),
    ]
    ordinary = [
        "A report in the paper [paywall] says [private] things.",
        "Write <code>[restrict]text[/restrict]</code> or [[restrict]text[/restrict]].",
        "[code][members]text[/members][/code]",
        '[team_member role="Baker"]Bakes.[/team_member] [heading level="2"]Rye[/heading]',
        '[et_pb_text locked="off"]Words.[/et_pb_text]\n\n[pmpro_levels]\n\n[swpm_login_form]',
        "[skill_level]Easy[/skill_level] [student_quote]Good.[/student_quote]",
        '[team role="Member"]Bakes.[/team] [card name="Ann" role="Member"]Mills.[/card]',
        '[pricing_column price="5"]Rye[/pricing_column] [acme price="0"]Oat[/acme]',
        "<!-- wp:jetpack/subscriptions /-->",
        block('{"lock":{"move":true},"role":"Baker"}', "premium/accordion"),
        block('{"um_is_restrict":false}'),
        block('{"editorskit":{"mobile":false,"loggedin":true,"loggedout":true}}'),
        visibility('{"screenSize":{"hideOnScreenSize":{"small":true}}}'),
        visibility('{"userRole":{"visibilityByRole":"logged-out"}}'),
    ]
    found = statuses(load, blog, closed + ordinary, item)
    assert found == dict.fromkeys(closed, "private") | dict.fromkeys(ordinary, "published")


def rule(kind, subject):
    fields = meta("_mepr_rules_type", kind) + meta("_mepr_rules_content", subject)
    return item(9, "rule", post_type="memberpressrule", extra=fields)


@pytest.mark.parametrize(
    "items",
    [
        category(
            5, "food", extra=meta("rcp_restricted_meta", 'a:1:{s:9:"paid_only";i:1;}', "termmeta")
        )
        + category(6, "bread", "food")
        + item(1, "shut", extra=term("Bread")),
        item(1, "shut", extra=term("Members only")),
        item(1, "shut", extra=term("Gold", "access_level")),
        item(1, "shut", '<!-- wp:block {"ref":3} /-->')
        + item(3, "pattern", "[members]Words.[/members]", post_type="wp_block"),
        item(1, "shut", post_type="page", post_parent=3)
        + item(3, "above", post_type="page", extra=meta("_members_access_role", "editor")),
        item(1, "shut") + rule("single_post", 1),
        item(1, "shut", extra=term("Bread")) + rule("category", "bread"),
    ],
    ids=["category", "its name", "taxonomy", "pattern", "parent page", "rule", "category's rule"],
)
def test_a_restriction_elsewhere_in_the_export_reaches_its_posts(load, blog, items):
    report = load(wxr(items, item(2, "open")))
    assert (blog.posts["shut"].status, blog.posts["open"].status) == ("private", "published")
    assert "For members or paying readers, going by" in told(report)


def test_a_plugin_whose_rules_are_not_exported_is_named(load):
    report = load(wxr(item(1, "a", extra=meta("_wc_memberships_force_public", "no"))))
    assert "WooCommerce Memberships" in report.names("changed")
