// Talking to the robot. Every address is relative, so it carries the token of the page's own.

const POLL_TIMEOUT_MS = 3000; // The server answers a poll within a second.
const SILENCE_MS = 6000;
const RETRY_MS = 500;
const COMMAND_TRIES = 3;

// link: 'connecting', 'up', 'down' or 'refused'. state: the last that the robot sent.
export const robot = { link: 'connecting', state: null, heard: 0, sending: false };
const events = new EventTarget();

export class Refusal extends Error {
  constructor(status, text) {
    super(text);
    this.status = status;
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const randomKey = () => crypto.getRandomValues(new Uint32Array(2)).join('-');
export const onChange = (listener, options) => events.addEventListener('change', listener, options);
export const changed = () => events.dispatchEvent(new Event('change'));
export const canEdit = () => robot.link === 'up' && !robot.sending && !robot.state.frozen;

// Names this browser in the history, so that Undo finds its changes after a reload or a restart.
const author = (() => {
  try {
    return (localStorage.author ??= randomKey());
  } catch {
    return randomKey(); // Storage is blocked.
  }
})();

// Resolves to what `read` makes of the response. A slow download may take as long as it needs, but
// one that is silent for `timeout` is given up: after a dropout it could hang on for many seconds.
export async function request(address, read, { timeout = SILENCE_MS, ...options } = {}) {
  const control = new AbortController();
  let timer;
  function heard() {
    clearTimeout(timer);
    timer = setTimeout(() => control.abort(new Error('no reply came')), timeout);
  }
  function transform(chunk, stream) {
    heard();
    stream.enqueue(chunk);
  }
  heard();
  try {
    const response = await fetch(address, { signal: control.signal, ...options });
    if (!response.ok) throw new Refusal(response.status, await response.text());
    if (response.status === 204) return null;
    const body = response.body.pipeThrough(new TransformStream({ transform }));
    return await read(new Response(body, { headers: response.headers }));
  } finally {
    clearTimeout(timer);
  }
}

export const readJson = (response) => response.json();

function accept(state) {
  if (state.run !== robot.state?.run || state.version >= robot.state.version) robot.state = state;
}

// Runs `step` again and again while the page is on a screen, resting until the next change
// whenever it returns false.
export async function repeat(step) {
  for (;;) {
    const change = new Promise((resolve) => onChange(resolve, { once: true }));
    try {
      if (document.hidden || !(await step())) await change;
    } catch {
      await pause(RETRY_MS);
    }
  }
}

export async function pollState() {
  const after = robot.link === 'up' ? robot.state.tag : '';
  try {
    const address = `state?${new URLSearchParams({ after, author })}`;
    accept(await request(address, readJson, { timeout: POLL_TIMEOUT_MS }));
    robot.link = 'up';
    robot.heard = Date.now();
    return true;
  } catch (error) {
    robot.link = error.status === 403 ? 'refused' : 'down';
    throw error;
  } finally {
    changed();
  }
}

export function post(address, command) {
  return request(address, readJson, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ key: randomKey(), author, ...command }),
    timeout: 4000,
  });
}

// Sends one command at a time, so that none overtakes another. Repeating is safe: the server
// carries out each key once. Resolves to the server's reply once the change is on disk.
export async function send(command) {
  const key = randomKey();
  for (let tries = 0; tries < COMMAND_TRIES; tries++) {
    try {
      const outcome = await post('command', { key, ...command });
      accept(outcome.state);
      return outcome;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await pause(RETRY_MS);
    }
  }
  throw new Error('the robot did not confirm that: check whether it was saved');
}
