// Times inputs until every plot that they change has been painted, in the same way for our figures
// and the floor.

let onPaint = null;
let plotsToPaint = 1;
let paintEnded = 0;
const painted = new Set();
const { clearRect, putImageData } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.clearRect = function (...area) {
  // A paint begins by clearing the canvas, and has ended by the next microtask.
  painted.add(this.canvas.getRootNode()); // which a plot's layers share
  queueMicrotask(() => (paintEnded = performance.now()));
  if (onPaint && painted.size >= plotsToPaint) {
    setTimeout(onPaint); // after the other plots of this frame
    onPaint = null;
  }
  return clearRect.apply(this, area);
};

/** The columns and rows of the last image that Bokeh was given since the last timed input. */
let image = null;
CanvasRenderingContext2D.prototype.putImageData = function (data, ...place) {
  image = [data.width, data.height];
  return putImageData.call(this, data, ...place);
};

/** A figure in SVG is painted with the frame after its change, so only `framed` times it. */
window.watchSvg = (plot) =>
  new MutationObserver(() => {
    const resume = onPaint;
    onPaint = null;
    if (resume) requestAnimationFrame(() => setTimeout(resume));
  }).observe(plot, { subtree: true, attributes: true, childList: true });

const rest = (ms) => new Promise((resume) => setTimeout(resume, ms));
/** A rest of varying length keeps the inputs out of step with the screen's frames. */
const restBefore = (index, ms = 40) => rest(ms + ((index * 7) % 17));
/** A number that swings between 0 and 1. */
const swingAt = (index) => Math.abs(((index + 1) % 20) - 10) / 10;

/** How many calls the figures' worker has yet to answer. */
let owed = 0;
const { postMessage } = MessagePort.prototype;
const countAnswer = ({ data }) => (owed -= "call" in data);
MessagePort.prototype.postMessage = function (data, ...more) {
  if (data?.call) {
    owed += 1;
    this.addEventListener("message", countAnswer);
  }
  return postMessage.call(this, data, ...more);
};

const firstPaint = () => new Promise((resume) => (onPaint = resume));

/** Slow work shows views on the way, which are not its result. */
async function lastPaint(figure) {
  do await new Promise((resume) => figure.addEventListener("change", resume, { once: true }));
  while (owed);
}

async function timeInput(give, until = firstPaint) {
  const start = performance.now();
  painted.clear();
  image = null;
  const ended = until();
  give();
  await ended;
  return { ms: paintEnded - start, framed: performance.now() - start, image };
}

/** For each of `count` inputs, its milliseconds and the size of its image. `give` takes a swing. */
window.timeInputs = async (give, count, restMs, until) => {
  const timings = [];
  for (let index = 0; index < count; index++) {
    await restBefore(index, restMs);
    timings.push(await timeInput(() => give(swingAt(index)), until));
  }
  return timings;
};

/** Leaves out the inputs that changed no plot. */
async function timeResults(part, give, count) {
  const figure = part.getRootNode().host;
  const timings = await window.timeInputs(give, count, undefined, () => lastPaint(figure));
  return timings.filter(({ ms }) => ms > 0);
}

window.timeSlider = (slider, count) => {
  const [low, high] = [Number(slider.min), Number(slider.max)];
  const move = (swing) => {
    const before = slider.value;
    slider.value = low + (high - low) * (0.2 + 0.6 * swing);
    if (slider.value === before) slider.stepUp(); // for one that has few stops
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  return timeResults(slider, move, count);
};

window.timeHandle = async (plot, start, count) => {
  const fire = await grab(plot, start);
  return timeResults(plot, (swing) => fire("pointermove", 10 + 60 * swing), count);
};

/** Presses whichever of these controls is the first that would do something. */
window.timePresses = (controls, count) => {
  const first = "button:not([aria-disabled]), [type=checkbox], [type=radio]:not(:checked)";
  return timeResults(controls, () => controls.querySelector(first).click(), count);
};

function pointerAt(plot, [x, y]) {
  return (type, shift) => {
    const place = { clientX: x + shift, clientY: y + shift / 3 };
    const mouse = { bubbles: true, isPrimary: true, pointerType: "mouse" };
    plot.dispatchEvent(new PointerEvent(type, { ...place, ...mouse }));
  };
}

async function grab(plot, start) {
  const fire = pointerAt(plot, start);
  fire("pointerdown", 0);
  fire("pointermove", 5);
  await rest(600);
  return fire;
}

/** Drags whatever is at `start`, to and fro over 60 pixels, which repaints so many `plots`. */
window.timeDrag = async (plot, start, count, restMs, plots = 1) => {
  plotsToPaint = plots;
  const fire = await grab(plot, start);
  const move = (swing) => fire("pointermove", 10 + 60 * swing);
  const timings = await window.timeInputs(move, count, restMs);
  fire("pointerup", 0);
  plotsToPaint = 1;
  return timings;
};

/** Drags whatever is at `start` over the same 60 pixels, and times the picture after each drop. */
window.timeDrops = async (plot, start, count) => {
  const fire = pointerAt(plot, start);
  const timings = [];
  let shift = 0;
  for (let index = 0; index < count; index++) {
    fire("pointerdown", shift);
    await timeInput(() => fire("pointermove", shift + 20));
    await rest(400); // for the answers to both the grab and that move
    shift = 10 + 60 * swingAt(2 * index);
    await timeInput(() => fire("pointermove", shift));
    await restBefore(index);
    timings.push(await timeInput(() => fire("pointerup", shift)));
    await plot.getRootNode().host.get();
  }
  return timings;
};
