"""What a presented figure looks like from the back of the room."""

MEASURE = """(element) => {
    const root = element.shadowRoot.querySelector(".root");
    const by = root.getBoundingClientRect().width / root.offsetWidth;
    const shown = (selector) =>
        [...root.querySelectorAll(selector)].filter((part) => part.checkVisibility());
    const boxes = shown(".area").map((area) => area.getBoundingClientRect());
    const isCut = (part) => {
        const { left, top, right, bottom } = part.getBoundingClientRect();
        return left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
    };
    const hasText = (part) => [...part.childNodes].some((own) => own.data?.trim());
    const sizes = shown("*:not(.unseen, option)").filter(hasText)
        .map((part) => parseFloat(getComputedStyle(part).fontSize) * by);
    const scrolls = (part) => /auto|scroll/.test(getComputedStyle(part).overflowY) &&
        part.scrollHeight > part.clientHeight + 1;
    const area = boxes.reduce((sum, box) => sum + box.width * box.height, 0);
    const parts = shown(".plot, .stage > :not(.unseen), .controls > *");
    return {
        share: area / innerWidth / innerHeight,
        cut: parts.filter(isCut).map((part) => part.className),
        scrolling: shown("*").filter(scrolls).map((part) => part.className),
        smallest: Math.min(...sizes),
        formula: shown(".formula").length,
    };
}"""


def measured(figure):
    figure.get()
    return figure.element.evaluate(MEASURE)


def assert_fits(figure):
    look = measured(figure)
    assert (look["cut"], look["scrolling"]) == ([], [])
    assert look["share"] >= 1 / 3
    return look


TEXT = """() => {
    const main = document.querySelector("main");
    const parts = [...main.querySelectorAll(":scope > :not(ol, ul), :scope > * > li")]
        .filter((part) => part.checkVisibility());
    const by = main.getBoundingClientRect().width / main.offsetWidth;
    const sizes = parts.map((part) => parseFloat(getComputedStyle(part).fontSize) * by);
    return {
        words: parts.map((part) => part.innerText.trim()),
        smallest: Math.min(...sizes),
        scrolls: main.scrollHeight > main.clientHeight + 1,
    };
}"""


def text_on_show(page):
    """The words of each part of a lesson's slide, which must fit and be large."""
    look = page.evaluate(TEXT)
    assert not look["scrolls"]
    assert look["smallest"] >= 20
    return look["words"]
