"""What a student and a teacher do with a file of work."""

import csv
import json
from io import StringIO


def question(page, name):
    return page.locator(f"#question-{name}")


def answer(page, name, text):
    asked = question(page, name)
    if asked.get_attribute("data-kind") == "choice":
        asked.get_by_label(text).check()
    else:
        asked.get_by_role("textbox").fill(text)
    asked.get_by_role("button").first.click()
    return asked.locator(".verdict")


def as_file(content, name="work.json"):
    text = content if isinstance(content, str) else json.dumps(content)
    return {"name": name, "mimeType": "application/json", "buffer": text.encode()}


def saved(page, site, name="Student A", tables=()):
    page.goto(f"{site}work.html")
    for table in tables:
        page.get_by_role("checkbox", name=table).check()
    page.fill("#student", name)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save my work").click()
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def open_file(page, site, content):
    page.goto(f"{site}work.html")
    page.set_input_files("#open", as_file(content))


def class_csv(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save all as CSV").click()
    content = download.value.path().read_bytes().decode("utf-8-sig")
    return list(csv.DictReader(StringIO(content, newline="")))
