"""Where figures cannot run, the page names the cause: an old browser, a policy, or no CORS."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.courses import course_page, run_cell, show
from support.figures import Figure

ELEMENTS = '<boundary-lab widget="margin"></boundary-lab><boundary-cell>6 * 7</boundary-cell>'
SCRIPT = '<script src="SITE/embed.js"></script>'
COLORS = """() => [document, ...[...document.querySelectorAll("*")].map((one) => one.shadowRoot)]
    .flatMap((root) => [...(root?.querySelectorAll("*") ?? [])])
    .filter((part) => !part.closest(".banners, .canvas > div"))
    .map((part) => {
        const { color, backgroundColor, borderColor, fill, stroke } = getComputedStyle(part);
        return [part.localName, color, backgroundColor, borderColor, fill, stroke].join(" ");
    })"""


@pytest.fixture
def course(browser, site_folder):
    with course_page(browser, site_folder) as page:
        yield page


def rewrite(host, old, new):
    for file in (*host.folder.rglob("*.html"), *host.folder.rglob("*.js")):
        name = file.relative_to(host.folder).as_posix()
        host.pages[name] = file.read_bytes().replace(old, new)


def test_without_light_dark_every_colour_is_the_light_one(course):
    def colors():
        course.goto(f"{course.lab.url}lessons/margins.html")
        cell = course.locator("boundary-cell").first
        cell.scroll_into_view_if_needed()
        cell.locator(".tok-number").first.wait_for()
        return set(course.evaluate(COLORS))

    course.lab.gate.clear()  # the figures stay pictures
    light = colors()
    rewrite(course.lab, b"light-dark(", b"an-unknown(")
    course.emulate_media(color_scheme="dark")
    assert colors() == light


def test_an_old_browser_says_so_beside_the_picture(course):
    """This one has no shadow roots in HTML either, and could not parse the main script."""
    course.add_init_script("delete window.DecompressionStream")
    page = (course.lab.folder / "embed" / "margin.html").read_bytes()
    course.lab.pages["embed/margin.html"] = page.replace(b'mode="open"', b'mode="unknown"')
    course.lab.pages[re.search(r'data-main="(.*?)"', page.decode())[1]] = b"not JavaScript"
    course.goto(f"{course.lab.url}embed/margin.html")
    expect(course.get_by_role("alert")).to_contain_text("too old to run the figures")
    expect(course.locator(".still").first).to_be_visible()

    show(course, SCRIPT + ELEMENTS)
    course.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", ELEMENTS)
    expect(course.get_by_role("alert")).to_contain_text(["Safari 16.4"] * 4)


@pytest.mark.parametrize("path", ["index.html", "embed/margin.html"])
def test_a_page_of_the_site_names_its_hosts_policy(course, path):
    notice = course.get_by_text("Content Security Policy forbids inline")
    course.goto(course.lab.url + path)
    expect(notice).to_be_hidden()
    for policy in ("default-src 'self'", "script-src 'self'"):
        course.lab.headers["Content-Security-Policy"] = policy
        course.reload()
        expect(notice).to_be_in_viewport()


@pytest.mark.parametrize(
    ("policy", "named"),
    [
        ("default-src 'self' LAB", "inline styles"),
        ("script-src LAB/courses/lab/embed.js", "script-src"),
        ("worker-src 'self'", "worker-src"),
        ("connect-src 'self'", "connect-src"),
        ("script-src LAB; worker-src data: LAB", "WebAssembly"),
    ],
)
def test_an_element_names_its_pages_policy(course, policy, named):
    course.course.headers["Content-Security-Policy"] = policy.replace("LAB", course.lab.origin)
    show(course, f'{SCRIPT}<boundary-lab widget="margin"></boundary-lab>')
    alert = Figure(course.locator("boundary-lab")).wait("failed").element.get_by_role("alert")
    expect(alert).to_contain_text("Content Security Policy", ignore_case=True)
    expect(alert).to_contain_text(named)


def test_the_manuals_policy_is_enough(course):
    manual = (Path(__file__).resolve().parents[2] / "docs" / "embedding.md").read_text("utf-8")
    policy = " ".join(re.search(r"(?s)Content-Security-Policy:(.*?)```", manual)[1].split())
    course.course.headers["Content-Security-Policy"] = policy.replace(
        "https://example.org", course.lab.origin
    )
    show(course, SCRIPT + ELEMENTS)
    assert Figure(course.locator("boundary-lab")).wait().results
    expect(run_cell(course.locator("boundary-cell"))).to_have_text("42")
    assert [fault for fault in course.faults if "data:," not in fault] == []  # the course's icon


def test_an_element_names_a_lack_of_cors(course):
    course.lab.cors = False
    show(course, SCRIPT + ELEMENTS)
    expect(course.get_by_role("alert")).to_contain_text(["Access-Control-Allow-Origin"] * 2)
