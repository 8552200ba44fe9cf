// A window on its frame, and zoomed: the same view for a question and for a label.

import { $ } from './controls.js';
import { request } from './link.js';

const ZOOM = 5; // The crop is this many windows wide.

export async function loadPicture(run, id) {
  const response = await request(`picture/${run}/${id}`);
  const [x, y, width, height] = response.headers.get('X-Window').split(' ').map(Number);
  return { run, id, x, y, width, height, image: await createImageBitmap(await response.blob()) };
}

export function drawWhole(figure, image) {
  const canvas = figure.querySelector('canvas');
  canvas.width = image.width;
  canvas.height = image.height;
  canvas.getContext('2d').drawImage(image, 0, 0);
  figure.parentElement.style.setProperty('--shape', image.width / image.height);
}

// Fills `stage` with the two figures; returns a function that draws a picture in them.
export function windowView(stage) {
  stage.append($('window-view').content.cloneNode(true));
  const [frame, zoom] = stage.querySelectorAll('figure');
  return (picture) => {
    const { image, x, y, width, height } = picture;
    drawWhole(frame, image);
    placeBox(frame, picture, 0, 0, image.width, image.height);

    const side = Math.min(ZOOM * Math.max(width, height), image.width, image.height);
    const left = Math.max(0, Math.min(x + (width - side) / 2, image.width - side));
    const top = Math.max(0, Math.min(y + (height - side) / 2, image.height - side));
    const canvas = zoom.querySelector('canvas');
    canvas
      .getContext('2d')
      .drawImage(image, left, top, side, side, 0, 0, canvas.width, canvas.height);
    placeBox(zoom, picture, left, top, side, side);
  };
}

function placeBox(figure, picture, left, top, width, height) {
  Object.assign(figure.querySelector('.box').style, {
    left: `${(100 * (picture.x - left)) / width}%`,
    top: `${(100 * (picture.y - top)) / height}%`,
    width: `${(100 * picture.width) / width}%`,
    height: `${(100 * picture.height) / height}%`,
  });
}
