// Characters and dynamic bodies that jump about a tower, held to where geometry says that they can be.
import assert from 'node:assert/strict';
import * as flatcollide3d from 'flatcollide';
import * as flatcollide2d from 'flatcollide/2d';
import { between, logBetween, makeRandom, pick } from '../support/random.mjs';
import { turn, vector } from '../support/vector.mjs';
import { buildTower, restOn, segmentsOf, WIDTH } from './towers.mjs';

const GRAVITY = 20;
const STEEPEST = 0.7;

/** The second is in pixels, with y down. */
const FRAMES = [
  { unit: 1, offset: 0 },
  { unit: -16, offset: 0 },
  { unit: 1, offset: 300 },
];

class Player {
  constructor(dim, name, seed, init) {
    const { World, STATIC } = dim === 3 ? flatcollide3d : flatcollide2d;
    const random = makeRandom(seed);
    const { unit, offset } = pick(random, FRAMES);
    const way = (x, y, z = 0) => vector(dim, unit * x, unit * y, Math.abs(unit) * z);
    const rotation = unit > 0 ? turn(dim, 0) : dim === 3 ? [0, 0, 1, 0] : Math.PI;
    const pose = (at) => ({ position: way(...at).map((x) => x + offset), rotation, scale: Math.abs(unit) });
    const world = new World({ capacity: 128, gravity: way(0, -GRAVITY) });
    const storeys = buildTower(world, dim, name, random, (at) => ({ ...pose(at), flags: STATIC }));

    const radius = logBetween(random, 0.15, 0.6);
    const half = pick(random, [radius, between(random, radius + 0.05, 1.7)]);
    const isRound = random() < 0.5;
    const ball = { type: dim === 3 ? 'sphere' : 'circle', radius };
    const round = half > radius ? { type: 'capsule', radius, halfHeight: half - radius } : ball;
    const shape = world.createShape(isRound ? round : { type: 'box', halfExtents: vector(dim, radius, half, radius) });
    const body = world.add(shape, { ...pose([WIDTH / 2, half, between(random, -1, 1)]), ...init });
    const dt = 1 / pick(random, [30, 60, 60, 144]);
    Object.assign(this, { dim, random, unit, offset, way, world, body, radius, half, isRound, dt });
    this.storeys = storeys.map(segmentsOf);
    this.label = JSON.stringify({ seed, unit, offset, radius, half, isRound, dt });
  }

  /** Its lowest point, as [x, y]. */
  get foot() {
    const [x, y] = [0, 1].map((k) => (this.world.bodies.position[this.dim * this.body + k] - this.offset) / this.unit);
    return [x, y - this.half];
  }

  /** For each storey, how far a foot is above where it would rest. */
  heights([x, y]) {
    return this.storeys.map((segments) => y - Math.max(...segments.map((segment) => restOn(segment, x, this))));
  }

  /** Whether it is within `reach` of resting on any one segment. */
  isOnSomething([x, y], reach) {
    return this.storeys.flat().some((segment) => Math.abs(y - restOn(segment, x, this)) <= reach);
  }

  /** A speed that keeps it in the tower. */
  steer(speed) {
    const [x] = this.foot;
    if (x < 5 || x > WIDTH - 5) return Math.sign(WIDTH / 2 - x) * Math.max(Math.abs(speed), 3);
    return this.random() < 2 * this.dt
      ? pick(this.random, [0, 1, -1, 1, -1]) * logBetween(this.random, 0.5, 12)
      : speed;
  }

  /** It may not fall through what it was above, but for the storey that it drops through. Counts the passages. */
  checkStoreys(from, to, slack, tally, dropped) {
    const [before, after] = [this.heights(from), this.heights(to)];
    this.above ??= [];
    after.forEach((height, k) => {
      if (before[k] >= 0) this.above[k] = true;
      if (before[k] < -slack && height >= -slack) tally.passages++;
      if (height >= -slack) return;
      assert.ok(!this.above[k] || k === dropped, `it fell through storey ${k}, from ${from} to ${to}: ${this.label}`);
      this.above[k] = false;
    });
  }
}

export function playCharacter(dim, name, seed, frames, tally) {
  const player = new Player(dim, name, seed, { inverseMass: 0 });
  const { world, body, random, dt, way, label } = player;
  const near = 0.002;
  const length = (...choices) => Math.abs(player.unit) * pick(random, choices);
  const options = { up: way(0, 1), snapDistance: length(0, 0.3), stepHeight: length(0, 0.3) };
  let [speed, rise, grounded, dropped] = [0, 0, false, undefined];
  for (let frame = 0; frame < frames; frame++) {
    const from = player.foot;
    const storey = player.heights(from).findLastIndex((height) => height > -near);
    const acts = grounded && random() < 6 * dt;
    const isSquarelyOn = Math.abs(player.heights(from)[storey]) < near;
    const dropThrough = acts && isSquarelyOn && storey > 0 && random() < 0.2 * storey;
    if (acts && !dropThrough) [rise, dropped] = [between(random, 6, 17), undefined];
    if (dropThrough) dropped = storey;
    tally.jumps += acts && !dropThrough;
    tally.drops += dropThrough;
    if (!grounded && rise < 0 && random() < 0.5 * dt) rise = -logBetween(random, 20, 5000);
    speed = player.steer(speed);
    rise -= GRAVITY * dt;
    const wish = [speed * dt, rise * dt];
    const moved = world.moveAndSlide(body, way(...wish), { ...options, dropThrough });

    const to = player.foot;
    const say = (fault) => `${fault} in frame ${frame}, from ${from} by ${wish} to ${to}: ${label}`;
    player.checkStoreys(from, to, near, tally, dropped);
    assert.ok(!moved.hitWall && !moved.hitCeiling && !moved.squeezed, say('it snagged'));
    assert.ok(Math.abs(to[0] - from[0] - wish[0]) <= 0.3 * Math.abs(wish[0]) + near, say('it was held back'));
    const gain = to[1] - from[1] - Math.max(wish[1], 0);
    assert.ok(gain <= (STEEPEST + 0.3) * Math.abs(wish[0]) + near, say('it was lifted'));
    if (moved.grounded) assert.ok(player.isOnSomething(to, near), say('it stands on nothing'));
    if (!grounded && moved.hits.length === 0 && !moved.grounded)
      assert.ok(Math.hypot(to[0] - from[0] - wish[0], to[1] - from[1] - wish[1]) < near, say('it was turned aside'));
    if (dropThrough && Math.abs(wish[1]) < 0.1) assert.ok(!moved.grounded, say('it did not drop'));
    if (moved.grounded) [rise, dropped] = [0, undefined];
    grounded = moved.grounded;
  }
  world.dispose();
}

export function playBody(dim, name, seed, frames, tally) {
  const { FAST, LOCK_ROTATION } = flatcollide3d;
  const player = new Player(dim, name, seed, { friction: 0, flags: LOCK_ROTATION | (seed % 2 ? FAST : 0) });
  const { world, body, random, dt, way, unit, label } = player;
  const velocity = world.bodies.velocity.subarray(dim * body, dim * body + dim);
  const isFlat = player.storeys.every((segments) => segments.every(([a, b]) => a[1] === b[1]));
  const near = 0.15 * player.radius;
  let [speed, grounded] = [0, false];
  for (let frame = 0; frame < frames; frame++) {
    if (player.foot[1] > 14 || (grounded && random() < dt / 3)) {
      world.bodies.position[dim * body + 1] = unit * player.half + player.offset;
      world.teleport(body);
      velocity.fill(0);
      player.above = [];
    }
    const from = player.foot;
    let rise = velocity[1] / unit;
    if (grounded && random() < 6 * dt) {
      rise = between(random, 6, 17);
      tally.jumps++;
    } else if (!grounded && rise < 0 && random() < 0.5 * dt) {
      rise = -logBetween(random, 20, isFlat ? 2000 : 40);
    }
    speed = player.steer(speed);
    velocity.set(way(speed, rise));
    const contacts = world.step(dt);

    const to = player.foot;
    const say = (fault) => `${fault} in frame ${frame}, from ${from} at ${[speed, rise]} to ${to}: ${label}`;
    // As on any level, it may run one step into the foot of a slope.
    player.checkStoreys(from, to, near + (isFlat ? 0 : STEEPEST * Math.abs(speed) * dt), tally);
    const isPushed = Math.abs(velocity[1] / unit - (rise - GRAVITY * dt)) > 0.01;
    const slope = isFlat ? 0 : STEEPEST * (Math.abs(speed) + Math.abs(rise)) * dt;
    // The manual's two cases in which a round body that is nearly through lands on the corner of the next part.
    const lip = /side by side/.test(name) ? player.radius : 0.05 * 2 * player.radius;
    const nearlyThrough = (at) => player.heights(at).some((height) => height < -0.005 * player.radius && height > -lip);
    const meetsCorner = isPushed && player.isRound && [from, to].some(nearlyThrough);
    if (!meetsCorner) {
      assert.ok(to[1] - from[1] <= Math.max(rise, 0) * dt + slope + near / 3, say('it was lifted'));
      // And its limit for a round body that comes down right on a seam between convex pieces.
      const landsOnSeam = isPushed && player.isRound && rise < -1 && /side by side|compound/.test(name);
      const turn = landsOnSeam ? 0.15 * Math.hypot(speed, rise) : 0.01 * Math.abs(rise);
      if (isFlat) assert.ok(Math.abs(velocity[0] / unit - speed) < 0.05 + turn, say('it snagged'));
      if (isFlat && rise > GRAVITY * dt + 0.1) assert.ok(!isPushed, say('its jump was cut short'));
    }
    const reach = near + slope + Math.abs(rise) * dt;
    if (isPushed)
      assert.ok(
        [from, to].some((at) => player.isOnSomething(at, reach)),
        say('nothing pushed it'),
      );
    grounded = isPushed && contacts.count > 0;
  }
  world.dispose();
}
