// Buttons that a double tap cannot fool, and the commands that they give.

import { ANSWERS, CLASSES, KINDS } from './classes.js';
import { $, copyOf, sentence } from './dom.js';
import { changed, robot, send } from './link.js';
import { say } from './message.js';

// The second half of a double tap lands within this time; nobody judges a new picture faster.
const SETTLE_MS = 450;
const MEANINGS = {
  ground: 'fine to drive on',
  obstacle: 'all else, sky too',
  unknown: 'both, or unclear',
};

const readyAt = new Map(); // By guarded button.
let outcomeOfLast = Promise.resolve(true);

export const isReady = (button, time = performance.now()) => time >= (readyAt.get(button) ?? 0);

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

// For buttons whose meaning the operator has just asked for, and so already knows.
export function unsettle(part) {
  for (const button of readyAt.keys()) if (part.contains(button)) readyAt.set(button, 0);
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

export const kindOf = (word) => KINDS.find((kind) => kind.name === word);

// The keys that give an answer: a class's first letter and its place, or a kind's place after them.
export function keysOf(word) {
  if (!kindOf(word)) return [word[0], `${CLASSES.indexOf(word) + 1}`];
  const place = CLASSES.length + KINDS.indexOf(kindOf(word)) + 1;
  return place < 10 ? [`${place}`] : [];
}

// Returns a copy of a template that has a sign, showing the sign of that answer.
export function signed(template, word) {
  const element = copyOf(template);
  const sign = element.querySelector('.sign');
  sign.classList.add(kindOf(word) ? 'kind' : word);
  sign.style.background = kindOf(word)?.colour ?? '';
  return element;
}

function meaning(word) {
  if (kindOf(word)) return `cost ${kindOf(word).cost}`;
  return word === 'ground' && KINDS.length ? 'of any other kind' : MEANINGS[word];
}

// Puts answer buttons at the start of `group`; returns a function that enables or disables them.
export function answerButtons(group, action, words = ANSWERS) {
  const buttons = words.map((word) => {
    const button = signed('answer-button', word);
    const keys = keysOf(word).map((key) => key.toUpperCase());
    button.value = word;
    button.setAttribute('aria-keyshortcuts', keys.join(' '));
    button.querySelector('.sign').after(sentence(word));
    button.querySelector('kbd').textContent = keys[0];
    button.querySelector('kbd').hidden = !keys.length;
    button.querySelector('small').textContent = meaning(word);
    return button;
  });
  group.prepend(...buttons);
  buttons.forEach((button) => onPress(button, () => action(button.value)));
  return (enabled) => buttons.forEach((button) => enable(button, enabled));
}

// Makes the buttons in `group` a choice of one; returns a function that chooses by value.
export function choice(group, action) {
  function choose(value) {
    for (const each of group.children) each.setAttribute('aria-pressed', each.value === value);
    action(value);
  }
  for (const each of group.children) each.addEventListener('click', () => choose(each.value));
  return choose;
}

// Sends a command and reports on it. `done` gets the reply, before the page is redrawn.
export function perform(command, done = () => {}) {
  return (outcomeOfLast = carryOut(command, done));
}

// Resolves when no command is under way: to false if the one that was has failed.
export const whenSent = () => (robot.sending ? outcomeOfLast : true);

async function carryOut(command, done) {
  robot.sending = true;
  changed();
  const slow = setTimeout(() => say('sending…'), 300);
  const outcome = await send(command).catch((error) => {
    // What is wrong with the disk is told at the top of the page, for as long as it lasts.
    say(error.status === 507 ? 'that was not saved' : error.message, { alarm: true });
  });
  clearTimeout(slow);
  // Undo stays ready straight after a change, which is when it is wanted.
  settle(command.do === 'freeze' ? document.body : $('work'));
  if (outcome) {
    say(outcome.text);
    done(outcome);
  }
  robot.sending = false;
  changed();
  return Boolean(outcome);
}
