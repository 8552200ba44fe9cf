// Talking to the robot. Every address is relative, so it carries the token of the page's own.

const POLL_TIMEOUT_MS = 3000; // The server answers a poll within a second.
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

export async function request(address, { timeout = 15000, ...options } = {}) {
  const response = await fetch(address, { signal: AbortSignal.timeout(timeout), ...options });
  if (!response.ok) throw new Refusal(response.status, await response.text());
  return response;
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
    robot.state = await (
      await request(`state?after=${after}`, { timeout: POLL_TIMEOUT_MS })
    ).json();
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

// Sends one command at a time, so that none overtakes another. Repeating is safe: the server
// carries out each key once. Resolves to the server's words once the change is on disk.
export async function send(command) {
  const options = {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify({ key: randomKey(), ...command }),
    timeout: 4000,
  };
  for (let tries = 0; tries < COMMAND_TRIES; tries++) {
    try {
      return await (await request('command', options)).text();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await pause(RETRY_MS);
    }
  }
  throw new Error('the robot did not confirm that: check it once the link is back');
}
