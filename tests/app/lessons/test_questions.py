"""Questions that take an answer, and what is left of a lesson without its solutions."""

import json
import re

import pytest

from boundarylab.lessons import elements
from support.authoring import lesson_of, remarks_on, write

CHOICES = "- [ ] No\n- [x] *Yes*\n- [X] Also\n\n"


def question(cue, rest="Because.", words="Why?"):
    return f"::: question {words}\n{cue}\n{rest}\n:::\n"


def key_in(body):
    return json.loads(re.search('data-key="(.*?)"', body)[1])


def test_a_choice_has_its_words_and_its_key(tmp_path):
    body = lesson_of(tmp_path, question("@choice", f"{CHOICES}Because.")).body
    assert re.findall("<span>(.*?)</span>", body) == ["No", "<em>Yes</em>", "Also"]
    assert key_in(body) == [1, 2]
    assert "<p>Because.</p>" in body


def test_a_choice_that_is_only_a_formula_has_a_name(tmp_path):
    choices = "- [ ] $\\frac{2}{\\sqrt{5}}$\n- [x] $w^2 < 1$.\n- [ ] Any $w$"
    body = lesson_of(tmp_path, question("@choice", choices)).body
    inputs = [each.attributes for each in elements.parse(body) if each.name == "input"]
    assert [each.get("aria-label") for each in inputs] == ["2/(√5)", "w² < 1.", None]


@pytest.mark.parametrize(
    ("cue", "key"),
    [
        ("@number 0.2 within=0.01", [0.19, 0.21]),
        ("@number −200", [-202, -198]),
        ("@number 50 within=10%", [45, 55]),
        ("@number", []),
        ("@sentence", []),
    ],
)
def test_the_key_of_a_number_is_its_range(tmp_path, cue, key):
    assert key_in(lesson_of(tmp_path, question(cue)).body) == key


def test_an_id_outlasts_rewording(tmp_path):
    def name(cue, words):
        body = lesson_of(tmp_path, question(cue, words=words)).body
        return re.search('id="question-(.*?)"', body)[1]

    assert name("@sentence id=a", "Why?") == name('@sentence id="a"', "How?") == "a"
    assert name("@sentence", "Why  so?") == name("@number", "Why so?") != name("@number", "How?")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (question("@number 0,2"), 6, "with a point"),
        (question("@number within=1"), 6, "with a point"),
        (question("@number 1 witin=1"), 6, "cannot take 'witin=1'"),
        (question("@sentence 3"), 6, "cannot take '3'"),
        (question("@choice"), 6, "Two or more choices"),
        (question("@choice", "- [ ] No\n- [x] Yes\nBecause."), 6, "blank line"),
        (question("@choice", "- [ ] No\n- [x] No"), 6, "words of its own"),
        (question("@choice", "- [ ] No\n- [v] Yes"), 6, "begins with [x]"),
        (question("Words.", "@sentence"), 7, "at its start"),
        (question("@sentence") + question("@number"), 6, "another id="),
    ],
)
def test_a_mistake_is_reported_with_the_rest(tmp_path, text, line, cause):
    picture, own = remarks_on(tmp_path, f"{text}\n![a](absent.png)")
    assert "absent.png" in picture.text
    assert (own.line, own.is_mistake) == (line, True)
    assert cause in own.text


def test_without_solutions_nothing_of_an_answer_is_left(tmp_path):
    write(tmp_path, {"secret.png": "x", "open.png": "x"})
    text = f"""![a](open.png)

{question("@choice", f"{CHOICES}It is secret: ![a](secret.png)")}
{question("@number 4242", "A secret.", "How many?")}
```cell
x = 1
# %% hint
A hint.
# %% solution
x = "secret"
```

<boundary-cell>1<template data-solution>"secret"</template></boundary-cell>

::: figure
<boundary-lab widget="soft-margin"></boundary-lab>

@task until C < 0.1
Lower it.

@answer C=0.04242
A secret.

@working
The working.
:::
"""
    whole, bare = (lesson_of(tmp_path, text, solutions=given) for given in (True, False))
    assert (whole.body.count("secret"), whole.files) == (6, ["open.png", "secret.png"])
    assert ("0.04242" in whole.body, "0.04242" in bare.body) == (True, False)
    assert (bare.body.count("secret"), bare.files) == (0, ["open.png"])
    assert re.findall('data-key="(.*?)"', bare.body).count("[]") == 2
    assert all(kept in bare.body for kept in ("A hint.", "The working.", "Lower it.", "Also"))
