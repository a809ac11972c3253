"""Patterns and corrections. tests/production runs these on a search server too."""

from playwright.sync_api import expect

import harvest
from harvest.relations.pattern import LONGEST_GAP
from tests.page.browsing import LEADS, LED, PEOPLE, show_all


def recorded(store):
    with harvest.open(store["location"]) as opened:
        return [(line["action"], *line["arguments"]) for line in opened.corrections()]


def test_patterns_sort_and_filter_and_the_address_keeps_both(visit):
    page = visit("relation?name=leader")
    expect(page.locator(".chart .dot")).to_have_count(3)
    for _ in range(2):
        page.get_by_role("button", name="Precision").click()
    page.get_by_label("Filter patterns").fill("by")
    page = visit(page.evaluate("location.hash.slice(2)"))
    expect(page.locator("td .pattern")).to_have_text(["<NAME> visited by <ANSWER>", LED])


def test_a_pattern_is_tried_mended_and_added_and_a_long_text_stays(visit, store):
    page, text = visit("try", may_edit=True), "Elm Works is run by Jo Park." + " It rained." * 250
    page.locator("textarea").fill(text)
    page.get_by_label("Pattern").fill("<NAME> run by <WHO>")
    expect(page.locator(".problem mark")).to_have_text("<WHO>")
    page.get_by_label("Pattern").fill("<NAME> run by <ANSWER>")
    expect(page.locator(".fact mark")).to_have_text(["Elm Works", "Jo Park"])
    page.get_by_role("button", name="Add this pattern").click()
    expect(page.locator(".problem")).to_have_text("Choose the relation to add it to.")
    page.get_by_label("Relation").select_option("leader")
    page.get_by_role("button", name="Add to leader").click()
    expect(page.locator("#toast")).to_contain_text("next run")
    assert recorded(store) == [("add", "leader", "<NAME> run by <ANSWER>")]
    page.get_by_role("link", name="Last run").click()
    expect(page.locator("h1")).to_have_text("Last run")
    page.go_back()
    expect(page.locator("textarea")).to_have_value(text)
    page.locator("textarea").fill("x" * 20_001)
    expect(page.locator(".problem")).to_contain_text("20,001 characters, and the limit is 20,000")
    assert len(page.locator("textarea").input_value()) == 20_001


def test_patterns_can_be_written_as_people_write(visit):
    page = visit("try")
    for pattern, text, marks in (
        ("<NAME> was born in <ANSWER>.", "Jo Park was born in Lyon.", ["Jo Park", "Lyon"]),
        ("<ANSWER> is the capital of <NAME>", "Oslo is the capital of Norway.", ["Oslo", "Norway"]),
        ("<NAME>'s capital is <ANSWER>", "Peru's capital is Lima.", ["Peru", "Lima"]),
    ):
        page.locator("textarea").fill(text)
        page.get_by_label("Pattern").fill(pattern)
        expect(page.locator(".stack:not(.stale) > .card .fact mark")).to_have_text(marks)
    assert LONGEST_GAP == 10
    expect(page.locator("table")).to_contain_text("Up to ten symbols")


def test_a_pattern_s_page_keeps_what_was_learned_apart_from_what_is_here(visit):
    page = visit(f"pattern?relation=leader&text={LED}", may_edit=True)
    expect(page.locator(".figures")).to_contain_text("Right when learned9 of 10 seeds")
    expect(page.locator(".card", has_text="Right in these documents")).to_contain_text("Hugo Lind")
    expect(visit(f"pattern?relation=leader&text={LEADS}").locator("main")).to_contain_text("No seed or review speaks")
    page.get_by_role("button", name="Disable").click()
    expect(page.locator("h1 .badge")).to_have_text("disabled")
    expect(page.locator(".figures")).to_contain_text("Precision when learned80%")
    page.get_by_role("link", name="Try this pattern").click()
    expect(page.get_by_label("Relation")).to_have_value("leader")


def test_with_the_key_a_fact_is_rejected_and_brought_back(visit):
    page = visit("ask?q=Who leads Corvus Press?", may_edit=True, api_key="secret")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The service did not accept that key.")
    page.get_by_label("API key").fill("secret")
    page.keyboard.press("Enter")
    page.locator(".answer", has_text="Nora Quill").get_by_role("button", name="Reject").click()
    expect(page.locator(".answer h2")).to_have_text(["Tom Reyes"])
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator(".answer h2")).to_have_count(2)


def test_rejecting_a_fact_leaves_its_list_open(visit):
    page = visit("entity?name=Elm Choir", may_edit=True)
    show_all(page.locator(".sheet"), len(PEOPLE))
    for row in (-1, -2):
        page.locator(".row > summary .meter").nth(row).click()
    page.locator(".row").last.get_by_role("button", name="Reject").click()
    expect(page.locator(".row")).to_have_count(len(PEOPLE) - 1)
    expect(page.locator(".row[open]")).to_be_in_viewport()


def test_a_double_click_undoes_one_correction(visit, store):
    with harvest.open(store["location"]) as opened:
        for source in "abc":
            opened.correct("withdraw", source)
    page = visit("corrections", may_edit=True)
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator("tbody tr")).to_have_count(2)
    page.mouse.down(click_count=2)  # the second click, which finds the next row's button in the same place
    page.mouse.up(click_count=2)
    expect(visit("corrections").locator("tbody tr")).to_have_count(2)


def test_forgetting_shows_what_it_hides_and_asks_first(visit, store):
    page = visit("entity?name=Ida Holm", may_edit=True)
    page.get_by_role("button", name="Forget").click()
    expect(page.get_by_role("dialog")).to_contain_text("She was born in Odense.")
    page.keyboard.press("Escape")
    assert not recorded(store)
    page.get_by_role("button", name="Forget").click()
    page.get_by_role("dialog").get_by_role("button", name="Forget").click()
    expect(page.locator("h1")).to_contain_text("Nothing is known")
