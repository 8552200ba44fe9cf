// The pictures of the live panel: the camera's newest, or a held frame with its present mask.

import { $ } from './dom.js';
import { changed, randomKey, Refusal, request, robot } from './link.js';
import { say } from './message.js';
import { drawWhole, readImage, restAfter } from './picture.js';

const STALE_MS = 3000;

const viewer = randomKey();
let staleTimer;

// What is on the screen: { run, frame, view }, and `camera` and `taken` unless it is held.
export let shown = null;

export const isChosen = () => shown?.camera === $('source').value;
export const isFresh = () => Date.now() - shown?.taken < STALE_MS;

const load = (path, query) =>
  request(`${path}?${new URLSearchParams({ viewer, ...query })}`, readImage);

function put({ image, headers }, { run, view, camera }, taken) {
  drawWhole($('live-picture'), image);
  shown = { run, view, camera, taken, frame: Number(headers.get('X-Frame')) };
  clearTimeout(staleTimer);
  if (isFresh()) staleTimer = setTimeout(changed, taken + STALE_MS + 5 - Date.now());
  changed();
}

// Shows the next frame, unless `isWanted` says by then that it is not.
export async function showNewest(view, isWanted) {
  const { run } = robot.state;
  const current = shown?.run === run;
  // The frame on the screen stays kept, but is sent again if its view is no longer the chosen one.
  const [after, camera] = [current ? shown.frame : 0, $('source').value];
  const query = { run, view, camera, after, again: +(shown?.view !== view || !isChosen()) };
  const asked = Date.now();
  const reply = await load('live', query);
  if (!reply) return; // The camera has sent nothing new.
  const taken = asked - reply.headers.get('X-Age');
  if (isWanted() && camera === $('source').value) put(reply, query, taken);
  reply.image.close();
  await restAfter(reply);
}

// Shows `source`, a { frame } or the picture of a { label }. Resolves to whether it did.
export async function showHeld(source, view, isWanted) {
  const query = { run: robot.state.run, view, ...source };
  try {
    const reply = await load('held', query);
    const wanted = isWanted();
    if (wanted) put(reply, query);
    reply.image.close();
    return wanted;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(error.message, { alarm: true });
    return false;
  }
}
