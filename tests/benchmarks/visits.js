// Notes when each figure goes live, on a clock that frames share, and when it answers an input.

const now = () => performance.timeOrigin + performance.now();

new MutationObserver((changes) => {
  for (const { target } of changes) {
    if (target.getAttribute("status") === "live") target.liveAt ??= now();
  }
}).observe(document, { attributeFilter: ["status"], subtree: true });

window.whenLive = async (element) => {
  while (!element.liveAt) {
    if (element.status === "failed") await element.get();
    await new Promise((resume) => setTimeout(resume, 200));
  }
  return element.liveAt;
};

/** Moves a slider as soon as the page has its scripts. Gives when its result was first painted. */
window.whenAnswered = async (name) => {
  await customElements.whenDefined("boundary-lab");
  const element = document.querySelector("boundary-lab");
  const drawn = [];
  element.addEventListener("change", ({ detail }) => {
    const afterPaint = (resolve) =>
      requestAnimationFrame(() => setTimeout(() => resolve(now())));
    drawn.push({ detail: JSON.stringify(detail), at: new Promise(afterPaint) });
  });
  const slider = element.shadowRoot.querySelector(
    `input[type="range"][name="${name}"]`,
  );
  slider.value = slider.min;
  slider.dispatchEvent(new Event("change", { bubbles: true }));
  const last = JSON.stringify(await element.get());
  return drawn.find(({ detail }) => detail === last).at;
};
