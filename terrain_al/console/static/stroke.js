// Marking a picture: a tap, a stroke, or the arrow keys. Points are [x, y] in fractions of it.

const SLOP_PX = 8; // A finger that moves less than this has tapped.
const MOST_POINTS = 40; // A command is at most 1 kB.
const STEP = 0.025;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const inside = (value) => Math.round(1000 * Math.max(0, Math.min(value, 1))) / 1000;

// Returns at most MOST_POINTS of the points, from the first to the last.
export function thinned(points) {
  if (points.length <= MOST_POINTS) return points;
  const gap = (points.length - 1) / (MOST_POINTS - 1);
  return Array.from({ length: MOST_POINTS }, (_, n) => points[Math.round(n * gap)]);
}

// Calls `mark` with the new points whenever the operator changes those that `marked` returns.
export function onStroke(figure, marked, mark) {
  let last = null; // The pointer's event that gave the last point.

  function add(before, event) {
    const { x, y, width, height } = figure.getBoundingClientRect();
    last = event;
    mark([...before, [(event.clientX - x) / width, (event.clientY - y) / height].map(inside)]);
  }

  figure.addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    figure.setPointerCapture(event.pointerId);
    add([], event);
  });
  figure.addEventListener('pointermove', (event) => {
    if (event.pointerId !== last?.pointerId || !marked().length) return;
    const moved = Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
    if (moved >= SLOP_PX) add(marked(), event);
  });
  for (const end of ['pointerup', 'pointercancel']) {
    figure.addEventListener(end, (event) => {
      if (event.isPrimary) last = null;
    });
  }
  // Or Chromium takes a quick stroke for a fling, and spends the next tap on stopping it.
  figure.addEventListener('touchmove', (event) => {
    if (event.touches.length === 1 && event.cancelable) event.preventDefault();
  });
  figure.addEventListener('keydown', (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const to = marked().at(-1)?.map((at, axis) => inside(at + STEP * ARROWS[event.key][axis]));
    mark([...(event.shiftKey ? marked() : []), to ?? [0.5, 0.5]]);
  });
}

export function drawStroke(figure, points) {
  // A line from a point to itself shows as a dot.
  const line = [...points.slice(0, 1), ...points].join(' ');
  for (const each of figure.querySelectorAll('polyline')) each.setAttribute('points', line);
}
