// The dialog in which the broad phases race.
import { formatCount } from '../words.js';
import { byId, element, setText } from './dom.js';
import { timeBroadPhase } from './race.js';
import { broadPhases, isPractical } from './settings.js';

const dialog = /** @type {HTMLDialogElement} */ (byId('race-dialog'));

/** A bar is full at this many times the fastest, so that brute force does not flatten the others. */
const WIDEST_RATIO = 12;

/** A click this soon after another, in milliseconds, and this near it, in pixels, is the second of a double tap. */
const DOUBLE_TAP = { time: 500, distance: 32 };

export const isRacing = () => dialog.open;

export const closeRace = () => dialog.close();

/** @param {number} time */
const formatTime = (time) => `${time.toFixed(time < 1 ? 3 : 2)} ms`;

/**
 * The dialog opens under the finger that pressed Race, so the second tap of two would press whatever is there. Timing
 * holds up the page's events, so until the race is over any tap on that spot counts as a second one.
 * @param {MouseEvent} first @param {MouseEvent} click
 */
function isSecondTap(first, click) {
  const isNear = Math.hypot(click.clientX - first.clientX, click.clientY - first.clientY) < DOUBLE_TAP.distance;
  const isSoon = click.detail > 1 || click.timeStamp - first.timeStamp < DOUBLE_TAP.time || dialog.ariaBusy === 'true';
  return click.detail > 0 && isNear && isSoon;
}

const nextPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** @param {Map<HTMLElement, number>} times by lane */
function drawBars(times) {
  const fastest = Math.min(...times.values());
  const full = Math.min(Math.max(...times.values()), WIDEST_RATIO * fastest || Infinity);
  for (const [lane, time] of times) {
    lane.style.setProperty('--share', String(Math.min(1, time / full) || 0));
    lane.classList.toggle('fastest', time === fastest);
    lane.classList.toggle('cut', time > full);
  }
}

/**
 * @param {import('../scenes/cast.js').Cast} cast
 * @param {MouseEvent} opening the click that asked for the race
 * @param {(broadPhase: string) => void} choose
 */
export async function showRace(cast, opening, choose) {
  dialog.onclick = (click) => {
    if (isSecondTap(opening, click)) click.preventDefault();
  };
  const lanes = Object.entries(broadPhases(cast.dim)).map(([name, label]) => {
    const disabled = !isPractical(name, cast.count);
    const time = element('span', { className: 'time' }, disabled ? 'too slow' : '…');
    const onclick = (/** @type {MouseEvent} */ click) => {
      if (isSecondTap(opening, click)) return;
      choose(name);
      dialog.close();
    };
    const bar = element('span', { className: 'bar' });
    const lane = element(
      'button',
      { type: 'button', className: 'lane', disabled, onclick },
      element('span', {}, label),
      bar,
      time,
    );
    return { name, label, lane, time };
  });
  byId('race-chart').replaceChildren(...lanes.map(({ lane }) => lane));
  setText('race-winner', '');
  setText('race-status', 'Racing…');
  dialog.ariaBusy = 'true';
  dialog.showModal();

  const times = new Map();
  const pairCounts = new Set();
  try {
    for (const { name, lane, time } of lanes.filter(({ lane }) => !lane.disabled)) {
      await nextPaint();
      if (!dialog.open || !lane.isConnected) return;
      const { milliseconds, pairs } = timeBroadPhase(cast, name);
      time.textContent = formatTime(milliseconds);
      pairCounts.add(pairs);
      drawBars(times.set(lane, milliseconds));
    }
    const best = Math.min(...times.values());
    const winners = lanes.filter(({ lane }) => times.get(lane) === best).map(({ label }) => label);
    const verb = winners.length > 1 ? 'tie' : 'wins';
    setText('race-winner', `${new Intl.ListFormat('en').format(winners)} ${verb}, at ${formatTime(best)}.`);
    const found = [...pairCounts].map(formatCount).join(' or ');
    setText('race-status', `Pairs found by each: ${found}, among ${formatCount(cast.world.stats.bodies)} bodies.`);
  } catch (error) {
    console.error(error);
    setText('race-status', 'The race stopped. The browser’s console has the details.');
  }
  dialog.ariaBusy = 'false';
}
