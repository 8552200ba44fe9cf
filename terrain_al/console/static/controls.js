// Buttons that a double tap cannot fool, and the line that says what came of a press.

import { ANSWERS } from './classes.js';
import { changed, robot, send } from './link.js';

// The second half of a double tap lands within this time; nobody judges a new picture faster.
const SETTLE_MS = 450;
const MESSAGE_MS = 5000;

const readyAt = new Map(); // By guarded button.
let messageTimer;

export const $ = (id) => document.getElementById(id);
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const isReady = (button, time = performance.now()) => time >= (readyAt.get(button) ?? 0);

// Writes only what differs, or a screen reader would repeat it at every heartbeat.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function enable(button, enabled) {
  button.setAttribute('aria-disabled', !(enabled && isReady(button)));
}

// Call when the buttons in `part` change their meaning: presses that begin too soon are dropped.
export function settle(part = document.body) {
  for (const button of readyAt.keys()) {
    if (part.contains(button)) readyAt.set(button, performance.now() + SETTLE_MS);
  }
  setTimeout(changed, SETTLE_MS + 5);
}

export function onPress(button, action) {
  readyAt.set(button, 0);
  // A finger may go down on one question and come up on the next, so a press dates from its start.
  let downAt = 0;
  button.addEventListener('pointerdown', (event) => {
    downAt = event.timeStamp;
  });
  button.addEventListener('click', (event) => {
    const began = (event.detail && downAt) || event.timeStamp;
    downAt = 0;
    if (button.getAttribute('aria-disabled') !== 'true' && isReady(button, began)) action();
  });
}

// The keys that give an answer: its first letter, and its place among the answers.
export const keysOf = (word) => [word[0], `${ANSWERS.indexOf(word) + 1}`];

// Returns a copy of a template that starts with a sign, showing the sign of that answer.
export function signed(template, word) {
  const element = $(template).content.firstElementChild.cloneNode(true);
  element.firstElementChild.classList.add(word);
  return element;
}

// Puts answer buttons at the start of `group`; returns a function that enables or disables them.
export function answerButtons(group, action, words = ANSWERS) {
  const buttons = words.map((word) => {
    const button = signed('answer-button', word);
    const keys = keysOf(word).map((key) => key.toUpperCase());
    button.value = word;
    button.setAttribute('aria-keyshortcuts', keys.join(' '));
    button.firstElementChild.after(`${sentence(word)} `);
    button.lastElementChild.textContent = keys[0];
    return button;
  });
  group.prepend(...buttons);
  buttons.forEach((button) => onPress(button, () => action(button.value)));
  return (enabled) => buttons.forEach((button) => enable(button, enabled));
}

// Makes the buttons in `group` a choice of one.
export function choice(group, action) {
  for (const button of group.children) {
    button.addEventListener('click', () => {
      for (const other of group.children) other.setAttribute('aria-pressed', other === button);
      action(button.value);
    });
  }
}

// An alarm stays until the next message, or until it is tapped.
export function say(text, { alarm = false } = {}) {
  clearTimeout(messageTimer);
  $('message').textContent = sentence(text);
  $('message').classList.toggle('alarm', alarm);
  if (!alarm) messageTimer = setTimeout(() => $('message').replaceChildren(), MESSAGE_MS);
}

$('message').addEventListener('click', () => say(''));

// Sends a command and reports on it. `done` runs on success, before the page is redrawn.
export async function perform(command, done = () => {}) {
  robot.sending = true;
  changed();
  const slow = setTimeout(() => say('sending…'), 300);
  try {
    say(await send(command));
    done();
  } catch (error) {
    // What is wrong with the disk is told at the top of the page, for as long as it lasts.
    say(error.status === 507 ? 'that was not saved' : error.message, { alarm: true });
  }
  clearTimeout(slow);
  robot.sending = false;
  // Undo stays ready straight after an answer, which is when it is wanted.
  settle(command.do === 'answer' ? $('question') : document.body);
  changed();
}
