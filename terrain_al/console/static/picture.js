// A window on its frame, and zoomed: the same view for a question and for a label.

import { $ } from './dom.js';
import { pause, request } from './link.js';

const ZOOM = 5; // The crop is this many windows wide.
const NOTABLE_GAIN = 1.5;
const LONGEST_REST_MS = 2000;

export async function readImage(response) {
  const began = Date.now();
  const image = await createImageBitmap(await response.blob());
  return { image, headers: response.headers, began };
}

// Most of a slow link is left to the questions.
export const restAfter = ({ began }) => pause(Math.min(2 * (Date.now() - began), LONGEST_REST_MS));

export async function loadPicture(run, id) {
  const { image, headers } = await request(`picture/${run}/${id}`, readImage);
  const [x, y, width, height] = headers.get('X-Window').split(' ').map(Number);
  const [gain, camera] = [Number(headers.get('X-Gain')), headers.get('X-Camera')];
  return { run, id, x, y, width, height, image, gain, from: camera ? `, ${camera} camera` : '' };
}

export function drawWhole(figure, image) {
  const canvas = figure.querySelector('canvas');
  canvas.width = image.width;
  canvas.height = image.height;
  canvas.getContext('2d').drawImage(image, 0, 0);
  figure.closest('.stage').style.setProperty('--shape', image.width / image.height);
}

// Fills `stage` with the two figures; returns a function that draws a picture in them.
export function windowView(stage) {
  stage.append($('window-view').content.cloneNode(true));
  const [frame, zoom] = stage.querySelectorAll('figure');
  // Either one fills the stage when it is pressed, until it is pressed again.
  for (const figure of [frame, zoom]) {
    figure.addEventListener('click', () =>
      figure.setAttribute('aria-pressed', figure.getAttribute('aria-pressed') !== 'true'),
    );
    figure.addEventListener('keydown', (event) => {
      if (event.key !== 'Enter' && event.key !== ' ') return;
      event.preventDefault();
      figure.click();
    });
  }
  return (picture) => {
    stage.querySelector('.brightened').hidden = picture.gain < NOTABLE_GAIN;
    const { image, x, y, width, height } = picture;
    drawWhole(frame, image);
    markWindow(frame, picture, 0, 0, image.width, image.height);

    const side = Math.min(ZOOM * Math.max(width, height), image.width, image.height);
    const left = Math.max(0, Math.min(x + (width - side) / 2, image.width - side));
    const top = Math.max(0, Math.min(y + (height - side) / 2, image.height - side));
    const canvas = zoom.querySelector('canvas');
    canvas
      .getContext('2d')
      .drawImage(image, left, top, side, side, 0, 0, canvas.width, canvas.height);
    zoom.classList.toggle('right', x - left > side / 2);
    markWindow(zoom, picture, left, top, side, side);
  };
}

function markWindow(figure, { x, y, width, height }, left, top, across, down) {
  const box = [(x - left) / across, (y - top) / down, width / across, height / down];
  placeBox(figure.querySelector('.box'), box);
}

// `box` is [x, y, width, height] in fractions of the element's figure. Returns the element.
export function placeBox(element, box) {
  const [left, top, width, height] = box.map((part) => `${100 * part}%`);
  Object.assign(element.style, { left, top, width, height });
  return element;
}
