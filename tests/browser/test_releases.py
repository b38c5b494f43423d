"""A browser's cache outlives a release, whose files the host has deleted."""

import pytest
from playwright.sync_api import expect

from support.courses import course_page, framed, show
from support.figures import Figure
from support.releases import next_release

ELEMENTS = '<boundary-lab widget="margin"></boundary-lab><boundary-cell>6 * 7</boundary-cell>'


@pytest.fixture
def course(browser, site_folder):
    with course_page(browser, site_folder) as page:
        page.lab.headers["Cache-Control"] = "max-age=600"  # as on GitHub Pages
        yield page


def asked_for(host, name):
    return [path for path, _ in host.served].count(name)


def test_a_cached_script_runs_the_next_release(course, site_folder, tmp_path):
    # The main script is cached too, and Python is not.
    show(course, '<script type="module" src="SITE/embed.js"></script>')
    course.wait_for_function("!!customElements.get('boundary-lab')")

    course.lab.folder = next_release(site_folder, tmp_path, "2222")
    show(course, f'<script type="module" src="SITE/embed.js"></script>{ELEMENTS}')
    assert Figure(course.locator("boundary-lab")).wait().results
    expect(course.locator("boundary-cell")).to_have_attribute("status", "asleep")
    assert asked_for(course.lab, "embed.js") == 1
    assert course.faults == []


def test_a_cached_frame_fetches_itself_again(course, site_folder, tmp_path):
    course.lab.missing.add("assets/")  # so that only the page is cached
    frame = '<iframe src="SITE/embed/margin.html"></iframe>'
    show(course, frame)
    framed(course, "iframe").wait("failed")

    course.lab.missing.clear()
    course.lab.folder = next_release(site_folder, tmp_path, "2222")
    show(course, frame)
    assert framed(course, "iframe").wait().results
    assert asked_for(course.lab, "embed/margin.html") == 2


def test_a_page_left_open_says_that_it_needs_a_reload(course, site_folder, tmp_path):
    show(course, '<script src="SITE/embed.js"></script>')
    course.wait_for_function("!!customElements.get('boundary-lab')")
    course.lab.folder = next_release(site_folder, tmp_path, "2222")
    course.evaluate("html => document.body.innerHTML = html", ELEMENTS)
    expect(Figure(course.locator("boundary-lab")).wait("failed").notice).to_contain_text("reload")
    cell = course.locator("boundary-cell")
    expect(cell.get_by_role("alert")).to_contain_text("could not be loaded. Retry")
    expect(cell).to_contain_text("6 * 7")
