"""The explorer in headless Chromium, against real daemons."""

import json
import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.daemons import build_index, running_daemon

DRAFT = files("apikin_server") / "draft.yaml"
MARKUP = '<img src="/planted" onerror="alert(1)"><b>Refund</b> & co'
PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=15_000)


def names(page):
    return page.locator(".result .name")


def test_search_explains_results_as_you_type(visit):
    page = visit()
    page.get_by_role("searchbox").fill("refund a card payment")
    page.keyboard.type(" zzyx")
    expect(page.locator(".unknown")).to_have_text("Not in the index: zzyx")
    result = page.locator(".result", has_text="Tillfold Payments")
    expect(result.locator(".score li").first).to_have_text(re.compile(r"words \d+%"))
    expect(result.locator(".summary mark")).to_have_text(["card", "payments", "refund"])
    result.get_by_text("1 other version").click()
    expect(result.locator(".versions a")).to_be_visible()

    page.get_by_role("button", name="operations").click()
    expect(names(page).first).to_have_text("refundPayment")
    page.get_by_label("Strategy").select_option("topic-mfi")
    page.reload()
    expect(page.get_by_label("Strategy")).to_have_value("topic-mfi")
    expect(page.get_by_role("button", name="operations", pressed=True)).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_value("refund a card payment zzyx")


def test_the_keyboard_opens_a_result_and_history_returns(visit):
    page = visit("search?q=Geocoder")
    expect(names(page).first).to_have_text("Geocoder")
    for key in ("ArrowDown", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("Geocoder")
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value("Geocoder")
    page.go_forward()
    expect(page.locator("h1")).to_have_text("Geocoder")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_service_shows_its_operations_neighbours_and_lattice(visit):
    page = visit("item?id=northpin-maps.yaml")
    expect(names(page)).to_have_count(5)
    page.get_by_role("link", name="Show more").click()
    expect(names(page)).to_have_count(10)
    expect(page.locator(".caption h3")).to_contain_text("A pattern of")
    page.locator(".lattice button").first.click()
    expect(page.locator(".caption h3")).to_have_text("A concept of 87 services")
    page.locator("aside").get_by_role("link", name="Geocode an address").click()
    expect(page.locator("h1")).to_have_text("geocodeAddress")


def test_a_picked_draft_gets_a_verdict_for_each_operation(visit):
    page = visit("draft")
    page.locator("input[type=file]").set_input_files(str(DRAFT))
    expect(page.locator(".verdict")).to_have_text(["Already offered", "Already offered", "New"])
    expect(page.locator(".overlap").nth(1)).to_contain_text("sendSms")
    page.locator(".result", has_text="chirpwire-messages.json").locator(".action").click()
    expect(page.locator(".chip")).to_have_text("chirpwire-messages.json")
    expect(page.locator(".overlap").nth(1)).not_to_contain_text("sendSms")


def test_a_broken_draft_dropped_on_any_view_says_what_is_wrong(visit):
    page = visit("topics")
    expect(page.locator(".map a").first).to_be_visible()
    transfer = page.evaluate_handle("new DataTransfer()")
    transfer.evaluate("it => { it.items.add(new File(['openapi: [3'], 'broken.yaml')) }")
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})
    expect(page.locator(".dropzone")).to_contain_text("broken.yaml")
    expect(page.get_by_role("alert")).to_contain_text("invalid YAML")


def test_wishes_come_from_the_taxonomy(visit):
    page = visit("wishes?attribute=inputs&want=outputs%3Dprice")
    for concept in ("Work", "Publication"):
        page.get_by_label(f"Kinds of {concept}").click()
    book = page.get_by_role("checkbox", name=re.compile(r"^Book\b"))
    book.check()
    expect(page.locator(".result").first.locator(".wish")).to_have_text(["✓ book", "✓ price"])
    page.go_back()
    expect(book).not_to_be_checked()


def test_a_topic_opens_from_the_map(visit):
    page = visit("topics")
    page.locator(".map a", has_text="payment").locator("circle").click()
    expect(page.locator(".panel h2")).to_contain_text("payment")
    expect(page.locator(".panel")).to_contain_text("Highest correlations")


def test_no_labels_of_the_map_collide(visit):
    overlapping = """async (count) => {
        const { topicMap } = await import("./static/topic-map.js");
        const ids = [...Array(count).keys()];
        const topics = ids.map((id) => ({
            id, share: 1, words: ["subscriptions", "management"],
            correlations: ids.map((other) => Math.cos(id * other)),
        }));
        const { element } = topicMap(topics);
        document.body.append(element);
        while (!element.querySelector("a")) await new Promise(requestAnimationFrame);
        const boxes = [...element.querySelectorAll("a")].map((a) => a.getBoundingClientRect());
        const meet = (a, b) =>
            a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        return boxes.map((a) => boxes.filter((b) => meet(a, b)).length - 1);
    }"""
    page = visit(viewport=PHONE)
    for count in (1, 8, 96):
        assert page.evaluate(overlapping, count) == [0] * count


def test_latency_is_live(visit, daemon):
    page = visit("latency")
    expect(page.get_by_text("Calls a second")).to_be_visible()
    query = {"ids": ["geocoder"], "strategy": "damask"}
    assert page.request.post(f"http://{daemon.http}/v1/recommend", data=query).ok
    series = page.locator(".series", has_text=re.compile("^Recommenddamask"))
    expect(series).to_contain_text(re.compile(r"p99[\d.]+ .?s"))


def test_empty_and_failed_states_say_what_happened(visit):
    page = visit("search?q=zzyx")
    expect(page.locator(".notice")).to_contain_text("Nothing matches")
    page.context.set_offline(True)
    page.get_by_role("searchbox").fill("refund")
    expect(page.get_by_role("alert")).to_contain_text("The daemon did not answer")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(names(page).first).to_be_visible()
    page.evaluate("location.hash = '#/item?id=absent'")
    expect(page.get_by_role("alert")).to_contain_text("absent")
    page.evaluate("location.hash = '#/nowhere'")
    expect(page.locator(".notice")).to_contain_text("no such page")


def test_every_view_fits_a_phone_in_the_dark(visit):
    page = visit(viewport=PHONE, color_scheme="dark")
    for route, drawn in {
        "search?q=send+a+message": ".result",
        "item?id=geocoder": ".lattice",
        "draft": ".dropzone",
        "wishes?want=inputs%3Dbook": ".taxonomy li",
        "topics?topic=0": ".map a",
        "latency": ".series",
    }.items():
        page.evaluate("route => location.hash = `#/${route}`", route)
        expect(page.locator(drawn).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], route
    expect(page.locator("html")).to_have_css("background-color", "rgb(21, 24, 23)")
    page.get_by_label("Switch between light and dark").click()
    expect(page.locator("html")).to_have_css("background-color", "rgb(251, 250, 247)")


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    """A daemon that needs a token, and serves records with markup in every field."""
    folder = tmp_path_factory.mktemp("markup")
    fields = dict.fromkeys(("name", "description", "category"), MARKUP)
    records = [{"id": f"{MARKUP}#{n}", "tags": [MARKUP], **fields} for n in range(3)]
    (folder / "records.json").write_text(json.dumps(records))
    (folder / "token").write_text("a-token-for-the-page")
    index = build_index(folder / "index.lmdb", folder / "records.json")
    options = ("--http", "127.0.0.1:0", "--token-file", str(folder / "token"))
    with running_daemon(index, *options) as running:
        yield running


def enter_token(page, token="a-token-for-the-page"):
    page.get_by_role("dialog").get_by_role("textbox").fill(token)
    page.keyboard.press("Enter")


def test_a_token_is_asked_for_until_it_is_right(visit, guarded):
    page = visit("search?q=refund", guarded)
    enter_token(page, "wrong")
    expect(page.get_by_text("That token was refused")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Try again").click()
    enter_token(page)
    expect(names(page).first).to_be_visible()
    page.reload()
    expect(names(page).first).to_be_visible()


def test_markup_stays_text(visit, guarded):
    page = visit("search?q=refund", guarded)
    enter_token(page)
    expect(names(page).first).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    names(page).first.click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".details")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    page.get_by_role("link", name="Wishes").click()
    page.get_by_role("checkbox").first.check()
    expect(page.locator(".chip")).to_contain_text(MARKUP, ignore_case=True)
    expect(page.locator("main img")).to_have_count(0)
