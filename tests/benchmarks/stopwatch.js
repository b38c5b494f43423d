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

async function timeInput(give) {
  const start = performance.now();
  await new Promise((resume) => {
    painted.clear();
    [image, onPaint] = [null, resume];
    give();
  });
  return { ms: paintEnded - start, framed: performance.now() - start, image };
}

/** For each of `count` inputs, its milliseconds and the size of its image. `give` takes a swing. */
window.timeInputs = async (give, count, restMs) => {
  const timings = [];
  for (let index = 0; index < count; index++) {
    await restBefore(index, restMs);
    timings.push(await timeInput(() => give(swingAt(index))));
  }
  return timings;
};

window.timeSlider = async (slider, count) => {
  const [low, high] = [Number(slider.min), Number(slider.max)];
  const move = (swing) => {
    slider.value = low + (high - low) * (0.2 + 0.6 * swing);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const timings = await window.timeInputs(move, count);
  slider.dispatchEvent(new Event("change", { bubbles: true }));
  return timings;
};

function pointerAt(plot, [x, y]) {
  return (type, shift) => {
    const place = { clientX: x + shift, clientY: y + shift / 3 };
    const mouse = { bubbles: true, isPrimary: true, pointerType: "mouse" };
    plot.dispatchEvent(new PointerEvent(type, { ...place, ...mouse }));
  };
}

/** Drags whatever is at `start`, to and fro over 60 pixels, which repaints so many `plots`. */
window.timeDrag = async (plot, start, count, restMs, plots = 1) => {
  plotsToPaint = plots;
  const fire = pointerAt(plot, start);
  fire("pointerdown", 0);
  fire("pointermove", 5);
  await rest(600);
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
