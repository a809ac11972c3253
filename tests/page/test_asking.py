"""Asking and browsing. tests/production runs these on a search server too."""

import io
import re

import networkx
import pandas as pd
from playwright.sync_api import expect

from tests.page.browsing import MARKUP, MERCURIES, PEOPLE, PHONE, settled, show_all

VIEWS = [
    "",
    "ask?q=Who leads Varn Records?",
    "entity?name=Varn Records",
    "graph?name=Varn Records&to=Zoë Marsh",
    "table",
    "check",
    "relations",
    "relation?name=leader",
    "pattern?relation=leader&text=<NAME> led by <ANSWER>",
    "try?text=Elm Works is led by Jo Park <img src=x onerror=window.hacked%3D1>.",
    "concepts?term=studio",
    "statements?verb=lead",
    "run",
    "corrections",
]


def test_a_question_is_completed_and_asked_from_the_keyboard_and_its_address_can_be_shared(visit):
    page = visit("run")
    page.keyboard.press("/")
    expect(page.get_by_role("combobox")).to_be_focused()
    page.get_by_role("combobox").fill("Who leads acm")
    expect(page.get_by_role("option")).to_contain_text(["Acme Films"])
    for key in ("ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer h2")).to_have_text("Ida Holm")
    page.reload()
    expect(page.locator(".answer mark")).to_have_text(["It", "Ida Holm", "Ida Holm", "Acme Films"])
    expect(page.locator(".answer .source a").first).to_have_attribute("href", "https://one.example.org/a")
    expect(page.locator(".correct")).to_have_count(0)
    page.locator(".answer .pattern").first.click()
    expect(page.locator("h1")).to_have_text("<NAME> led by <ANSWER>")
    page.go_back()
    expect(page.locator(".answer h2")).to_have_text("Ida Holm")


def test_markup_in_a_sentence_a_title_and_a_url_stays_text(visit):
    page = visit("ask?q=Who leads Varn Records?")
    expect(page.locator("blockquote")).to_contain_text(MARKUP)
    expect(page.locator(".source")).to_contain_text(f"{MARKUP} · javascript:window.hacked=1")
    expect(page.locator(".source a")).to_have_count(0)
    expect(page.locator("mark")).to_have_text(["Varn Records", "Zoë Marsh"])  # after two astral characters
    page = visit("ask?q=Who leads Oster Bank?")
    expect(page.locator(".source a")).to_have_attribute("href", "https://one.example.org/%22%3E%3Cb%3E")


def test_every_view_fits_a_phone_and_runs_nothing_from_the_corpus(visit):
    (page := visit("run", may_edit=True)).set_viewport_size(PHONE)
    for view in VIEWS:
        visit(view)
        page.wait_for_selector(".view" if view.startswith("try") else "h1", state="attached")
        assert "cannot be shown" not in page.title(), view
        assert page.evaluate("[document.documentElement.scrollWidth, window.hacked]") == [360, None], view
        assert page.locator("main img, main script, main b, main a[href^=javascript]").count() == 0, view


def test_no_answer_is_a_dead_end(visit):
    expect(visit("ask?q=How deep is my love for you").locator(".askable")).to_contain_text("Who leads …?")
    expect(visit("ask?q=Who leads Ida Holm?").locator(".silent h2")).to_have_text("No such fact was found")
    expect(visit("ask?q=Who leads Delta Mills?").locator(".answer .unsure")).to_have_text("30%")
    page = visit("ask?q=who is Zorblax Quimby")
    expect(page.locator(".reading")).to_have_text("Read as Who is Zorblax Quimby? · Relation: is a")
    page.locator(".silent .chip").first.click()
    expect(page.locator(".answer.best")).to_be_visible()
    page = visit("ask?q=What is the turnover of Acme Films?")
    expect(page.locator(".silent")).to_contain_text("Acme Films is known, but no relation gives the “turnover”")
    page.get_by_role("link", name="Who leads Acme Films?").click()
    expect(page.locator(".answer h2")).to_have_text("Ida Holm")


def test_a_misspelt_name_is_offered_within_its_question(visit):
    page = visit("ask?q=When was Brak Okoro born?")
    page.get_by_role("link", name="Barak Okoro").click()
    expect(page.locator(".answer h2")).to_have_text("9 June 1899")
    expect(page.get_by_role("combobox")).to_have_value("When was Barak Okoro born?")
    expect(visit("ask?q=What did Barack Okoro write?").locator(".silent .chip")).to_contain_text(["Barak Okoro"])
    expect(page.locator(".reading")).to_have_text("Looked for author facts whose answer is Barack Okoro")
    visit("entity?name=Brak Okoro").get_by_role("link", name="Barak Okoro").click()
    expect(page.locator("h1")).to_have_text("Barak Okoro")


def test_names_complete_from_question_words_and_surnames(visit):
    page = visit("")
    for typed, name in (("Real Var", "Real Varnia"), ("The Beat", "Beatnix"), ("Okor", "Barak Okoro")):
        page.get_by_role("combobox").fill(typed)
        expect(page.get_by_role("option").first).to_contain_text(name)
    page.get_by_role("option").first.click()
    expect(page.locator("h1")).to_have_text("Barak Okoro")


def test_every_list_says_how_long_it_is_and_goes_on(visit):
    page = visit("entity?name=Elm Choir")
    show_all(page.locator(".sheet"), len(PEOPLE))
    assert sorted(page.locator(".row > summary .grows").all_text_contents()) == sorted(PEOPLE)
    show_all(visit("concepts?term=singer").locator(".card", has_text="Narrower"), len(PEOPLE))
    show_all(visit("statements?verb=hire").locator("main"), len(PEOPLE))
    show_all(visit("graph?name=Elm Choir").locator("main"), len(PEOPLE))
    expect(page.locator(".graph a.node")).to_have_count(len(PEOPLE))
    visit("ask?q=Who sings in Elm Choir?").get_by_role("link", name="More answers").click()
    expect(page.locator(".answer")).to_have_count(len(PEOPLE))


def test_on_a_phone_namesakes_are_in_sight_and_each_opens_its_own_card(visit, page):
    page.set_viewport_size(PHONE)
    namesakes = visit("ask?q=Who leads Mercury?").locator(".namesakes")
    expect(namesakes).to_be_in_viewport(ratio=1)
    show_all(namesakes, len(MERCURIES) - 1)
    name = namesakes.locator(".chip").last.text_content()
    namesakes.locator(".chip").last.click()
    expect(page.locator(".entity h2")).to_have_text(name)
    fits = "box => { box.value = box.placeholder; return box.scrollWidth <= box.clientWidth; }"
    assert page.get_by_role("combobox").evaluate(fits)


def test_statements_are_searched_by_verb_or_object(visit):
    for slot, words in (("Verb", "bought"), ("Object", "Delta Mills")):
        (page := visit("statements")).get_by_label(slot).fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(".fact .triple")).to_contain_text([re.compile("Barak Okoro.*Delta Mills")])


def test_back_returns_to_the_same_place_in_the_same_list(visit):
    page = visit("entity?name=Elm Choir")
    show_all(page.locator(".sheet"), len(PEOPLE))
    (last := page.locator(".row > summary a").last).scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    last.click()
    expect(page.locator("h1")).not_to_have_text("Elm Choir")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Elm Choir")
    assert page.evaluate("scrollY") == place > 500


def test_more_says_when_the_service_cannot_be_reached(visit):
    page = visit("concepts?term=singer")
    page.context.set_offline(True)
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".foot").get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    show_all(page.locator(".card", has_text="Narrower"), len(PEOPLE))


def test_the_table_sorts_filters_pages_and_downloads(visit):
    page, names = visit("table?relations=is_a"), "tbody td:first-child"
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".foot .note")).to_contain_text("51–")
    page.locator(".choice", has_text="birth date").click()
    for first in ("Barak Okoro", "Ida Holm"):
        page.get_by_role("button", name="birth date").click()
        expect(page.locator(names).first).to_have_text(first)
    page.get_by_label("Find a name").fill("holm")
    expect(page.locator("tbody td")).to_have_text(["Ida Holm", "Danish producer", "4 May 1902"])
    expect(visit(page.evaluate("location.hash.slice(2)")).locator(names)).to_have_text(["Ida Holm"])

    def downloaded(label):
        page.get_by_label("Take it away").select_option(label=label)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download").click()
        return io.BytesIO(download.value.path().read_bytes())

    table = pd.read_csv(downloaded("This table, for a spreadsheet (CSV)"), index_col="subject")
    assert table.birth_date["Ida Holm"] == "1902-05-04"
    assert "ida holm" in networkx.read_graphml(downloaded("Its graph, for Gephi or NetworkX (GraphML)"))


def test_the_graph_moves_from_neighbour_to_neighbour_and_finds_a_way(visit):
    page = visit("entity?name=Acme Films")
    page.get_by_role("link", name="Graph").click()
    expect(page.locator(".graph .node")).to_have_text(["Acme Films", "studio", "Ida Holm"])
    expect(page.locator(".graph path")).to_have_count(4)
    page.get_by_label("What joins").fill("Odense")
    page.keyboard.press("Enter")
    expect(page.locator(".chain .node")).to_have_text(["Acme Films", "Ida Holm", "Odense"])
    page.locator(".graph").get_by_role("link", name="Ida Holm").click()
    expect(page.locator(".branch.in")).to_have_text("leader ofAcme Films")


def test_a_pasted_text_is_checked_and_kept(visit):
    page = visit("check")
    text = "Acme Films is led by Ida Holm. Ida Holm was born on 5 June 1950. Elm Works is led by Jo Park."
    page.get_by_label("Text").fill(text)
    page.keyboard.press("Control+Enter")
    verdicts = page.locator(".claim .line > .badge")
    expect(verdicts).to_have_text(["Supported", "Contradicted", "Unknown"])
    expect(page.locator(".contradicted")).to_contain_text("The documents say 4 May 1902")
    page.locator(".claim a").first.click()
    expect(page.locator("h1")).to_have_text("Acme Films")
    page.go_back()
    expect(verdicts).to_have_count(3)


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    def is_dark(page):
        return int(page.evaluate("getComputedStyle(document.documentElement).backgroundColor")[4:].split(",")[0]) < 99

    page = visit("")
    assert not is_dark(page)
    page.emulate_media(color_scheme="dark")
    assert is_dark(page)
    page.get_by_role("button", name="Switch between").click()
    page.reload()
    assert not is_dark(settled(page))
