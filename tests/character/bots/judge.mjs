// Holds each move of one character to the four rules of docs/characters.md.
//
// All is in metres with y up, as three numbers in 2D too. What the controller says that it hit is only a claim: it
// excuses nothing until the level's own triangles bear it out.
import { addScaled, dot, norm, subtract } from '../../support/vector.mjs';
import { touchHeight } from './geometry.mjs';

/** Slopes within this cosine of the limit may count as either. */
const SLOPE_DOUBT = 0.01;

/** The share by which a walk may be slower or faster than it should be, over many moves. */
const PACE = 0.05;

/** Rise over tread. */
const STEEPEST_STAIRS = 2;

const POINT = [{ low: 0, high: 0, radius: 0 }];

const level = ([x, , z]) => [x, 0, z];
const slopeOf = (cosine) => Math.sqrt(1 - Math.min(1, cosine) ** 2) / cosine;
const raised = ([x, y, z], height) => [x, y + height, z];

export class Judge {
  /** How far it has fallen behind its moves, and run ahead of them: short ones can only be judged together. */
  #behind = 0;
  #ahead = 0;
  /** The walkable ground that it last touched on foot: `{ height, slope, foot }`. */
  #floor;
  #idleMoves = 0;
  #wasGrounded = false;
  #groundNormal = [0, 0, 0];

  /** `tolerance` is a length: the few slops to which the rules hold. */
  constructor(geometry, figure, { maxSlope, stepHeight, snapDistance, cornerCorrection = 0 }, tolerance) {
    Object.assign(this, { geometry, figure, stepHeight, snapDistance, cornerCorrection, tolerance });
    this.cosine = Math.cos(maxSlope);
    this.tangent = Math.tan(maxSlope);
  }

  #around(at, margin) {
    return this.geometry.near(at, this.figure.reach + margin, this.figure.half + margin, this.figure.half + margin);
  }

  #trianglesAt(point) {
    const { geometry, tolerance } = this;
    return geometry
      .near(point, tolerance, tolerance, tolerance)
      .filter((t) => touchHeight(t, POINT, point, tolerance) < Infinity);
  }

  /** Whether a character may be put here. */
  isClear(at) {
    const { tolerance, figure } = this;
    return this.#around(at, 4 * tolerance).every((t) => touchHeight(t, figure.parts, at, tolerance) === Infinity);
  }

  /**
   * What is wrong with a move, or undefined. `hits` are `{ point, normal }`. While another body shoves the character,
   * only the level's own firmness is judged.
   */
  check({ from, to, wish, grounded, groundNormal, hits: claims, squeezed, isShoved }) {
    const hits = isShoved ? claims : claims.filter(({ point }) => this.#trianglesAt(point).length > 0);
    const near = this.#around(to, 4 * this.tolerance);
    const wasGrounded = this.#wasGrounded;
    this.#wasGrounded = grounded && !isShoved;
    const crossing = this.#noCrossing(from, to, hits, near);
    if (crossing || isShoved) {
      this.#floor = undefined;
      return crossing;
    }
    if (squeezed) return 'no crossing: squeezed by a level that stands still';
    const floors = [this.#groundNormal, groundNormal].filter((normal) => normal[1] > 0);
    this.#groundNormal = groundNormal;
    const move = { from, to, wish, grounded, hits, floors, near, isWalking: wasGrounded && wish[1] <= 0 };
    return this.#progress(move) ?? this.#noGifts(move) ?? this.#stillness(move);
  }

  #noCrossing(from, to, hits, near) {
    const { geometry, figure, tolerance } = this;
    if (near.some((t) => touchHeight(t, figure.parts, to, -tolerance) < Infinity)) return 'no crossing: it sank in';
    if (!geometry.between(from, to)) return undefined;

    // A long move may have gone around what lies between its ends. If so there is a way by what it hit.
    const length = norm(subtract(to, from));
    const stops = [from, to].flatMap((end) =>
      [0.25, 0.5, 1].map((share) => raised(end, share * (figure.half + length))),
    );
    for (const { point, normal } of hits) stops.push(addScaled(point, normal, figure.radius / 4));
    const reached = [from];
    for (const stop of length > figure.radius / 2 ? reached : []) {
      if (!geometry.between(stop, to)) return undefined;
      for (let i = stops.length - 1; i >= 0; i--)
        if (!geometry.between(stop, stops[i])) reached.push(...stops.splice(i, 1));
    }
    return 'no crossing: it passed through the level';
  }

  /** Whether there is something at a hit that is steep or overhead, and higher than a step above the ground. */
  #isObstacle({ point, normal }, { from, to }) {
    const { geometry, figure, tolerance, stepHeight } = this;
    const inward = level(normal).map((x) => -x / (norm(level(normal)) || 1));
    // A steep slope is a step's height up only some way in, and its foot may be as far out.
    const run = (2 * stepHeight) / this.tangent + tolerance;
    let ground = Math.min(from[1], to[1]) - figure.half;
    let hasFoot = false;
    for (const share of [0, 0.1, 0.25, 0.5]) {
      const outside = addScaled(addScaled(point, normal, 2 * tolerance), inward, -share * run);
      const bottom = raised(outside, -2 * figure.half - stepHeight);
      const below = geometry.between(outside, bottom);
      ground = Math.min(ground, below?.point.y ?? bottom[1]);
      hasFoot ||= Math.abs(below?.face.normal.y) > this.cosine + SLOPE_DOUBT;
    }
    for (const t of this.#trianglesAt(point))
      if (t.rise > SLOPE_DOUBT && t.rise < this.cosine + SLOPE_DOUBT) ground = Math.min(ground, t.box.min.y);
    if (!hasFoot || normal[1] < -SLOPE_DOUBT || point[1] - ground > stepHeight - tolerance) return true;
    const middle = Math.max(from[1], to[1]);

    // A ceiling stops a step from anywhere above the character.
    const across = 2 * figure.reach + run;
    const aside = [inward[2], 0, -inward[0]];
    const over = [
      [0, -1, 0, point[1] - ground - stepHeight + tolerance],
      [0, 1, 0, middle + figure.half + stepHeight + tolerance - point[1]],
    ];
    const ahead = [
      ...over,
      [...inward, run],
      [-inward[0], 0, -inward[2], tolerance + Math.max(0, -normal[1]) * stepHeight], // it may lean out a little
      [...aside, 2 * figure.reach],
      [-aside[0], 0, -aside[2], 2 * figure.reach],
    ];
    const head = [[0, -1, 0, point[1] - ground - figure.half], over[1]];
    return geometry.near(point, across, 2 * figure.half, 3 * figure.half + stepHeight).some((t) => {
      const isSteep = t.rise < this.cosine + SLOPE_DOUBT;
      if (isSteep && touchHeight(t, [{ planes: ahead }], point, 0) < Infinity) return true;
      return t.rise > SLOPE_DOUBT && touchHeight(t, [{ planes: head }], point, 0) < Infinity;
    });
  }

  /** How squarely a heading meets the line along which a wall stands on a floor. */
  #facing(wall, floor, heading) {
    const across = addScaled(wall, floor, -wall[1] / floor[1]);
    return Math.abs(dot(across, heading)) / norm(across) || 0;
  }

  #progress(move) {
    const { from, to, wish, hits, isWalking, grounded } = move;
    const asked = norm(level(wish));
    if (asked === 0) return undefined;
    const heading = level(wish).map((x) => x / asked);
    const gone = dot(subtract(to, from), heading);
    const walls = hits.filter(({ normal }) => normal[1] < this.cosine + SLOPE_DOUBT / 10);
    let due = hits.length > 0 || isWalking ? this.cosine * asked : asked;
    if (walls.length > 0 && gone < due) {
      const underfoot = to[1] - this.figure.half + this.tolerance;
      const isInGully = walls.length > 1 && !(this.#floorAt(to, move.near)?.height <= underfoot);
      const isSliding = !isWalking || !grounded || isInGully;
      if (isSliding || walls.some((hit) => this.#isObstacle(hit, move))) {
        const facing = Math.max(
          ...[
            [0, 1, 0],
            ...move.floors,
            ...hits.map(({ normal }) => normal).filter((normal) => normal[1] >= this.cosine),
          ].map((floor) => this.#facing(walls[0].normal, floor, heading)),
        );
        due = walls.length > 1 || isSliding || walls[0].normal[1] < -SLOPE_DOUBT ? gone : due * (1 - facing ** 2);
      }
    }
    this.#behind = Math.max(0, this.#behind + Math.min(due, (1 - PACE) * due) - gone);
    // A corner's side may lean, so that the shift past it is partly backward.
    const isShifted =
      this.cornerCorrection > 0 &&
      norm(subtract(level(subtract(to, from)), level(wish))) > this.tolerance &&
      walls.length === 0 &&
      gone !== 0;
    if (isShifted) this.#behind = Math.max(0, this.#behind - this.cornerCorrection);
    return this.#behind > this.tolerance
      ? `progress: it went ${gone} of ${asked}, and is ${this.#behind} behind`
      : undefined;
  }

  /** The lowest walkable ground that it touches. */
  #floorAt(at, near) {
    let floor;
    for (const t of near) {
      if (t.rise < this.cosine - SLOPE_DOUBT) continue;
      const height = touchHeight(t, this.figure.parts, at, this.tolerance);
      if (height > at[1]) continue;
      floor ??= { height, slope: 0 };
      floor.height = Math.min(floor.height, height);
      floor.slope = Math.max(floor.slope, slopeOf(t.rise));
    }
    return floor;
  }

  #noGifts({ from, to, wish, hits, grounded, isWalking, near }) {
    const { tolerance, stepHeight } = this;
    const moved = subtract(to, from);
    const [asked, gone] = [norm(level(wish)), norm(level(moved))];
    const slides =
      !isWalking && hits.some(({ normal }) => Math.abs(normal[1]) < this.cosine + SLOPE_DOUBT || normal[1] < 0);
    const allowed = asked + this.cornerCorrection + (slides ? Math.abs(wish[1]) : 0);
    if (gone > allowed + tolerance) return `no gifts: it went ${gone} sideways, for ${asked}`;
    if (asked > 0 && !slides && this.cornerCorrection === 0)
      this.#ahead = Math.max(0, this.#ahead + dot(moved, level(wish)) / asked - (1 + PACE) * asked);
    if (this.#ahead > 3 * tolerance) return `no gifts: it is ${this.#ahead} ahead of its moves`;

    const climb = Math.max(this.tangent, stepHeight > 0 ? STEEPEST_STAIRS : 0) * gone + stepHeight + tolerance;
    if (moved[1] > Math.max(wish[1], 0) + climb) return `no gifts: it rose by ${moved[1]}`;

    return this.#noCreepingUp({ to, hits, grounded, isWalking, near }, gone);
  }

  /** Nor may it get up a high step or a steep slope little by little. */
  #noCreepingUp({ to, hits, grounded, isWalking, near }, gone) {
    const { figure, tolerance, stepHeight } = this;
    const last = isWalking ? this.#floor : undefined;
    const foot = to[1] - figure.half;
    // A flat foot also rests level on the ridge between steep faces.
    const ridge = hits.findLast(({ normal }) => normal[1] >= this.cosine);
    const floor = grounded && (this.#floorAt(to, near) ?? (ridge && { height: ridge.point[1], slope: this.tangent }));
    this.#floor = floor ? { ...floor, foot } : last;
    if (!last || !grounded) return undefined;

    const steps = 1 + Math.floor(gone / (figure.radius / 2));
    const rolled = (figure.footHeight ?? figure.parts[0].radius ?? 0) * (1 - this.cosine);
    const slopes = this.tangent * gone + 2 * figure.reach * Math.max(last.slope, ridge ? slopeOf(ridge.normal[1]) : 0);
    const limit = Math.max(steps * stepHeight, rolled) + slopes + 4 * tolerance;
    const bearsHigher = ridge && ridge.point[1] - foot > rolled + tolerance; // by a part above its foot
    if (bearsHigher || (floor && floor.height - last.height <= limit)) return undefined;
    // It may only be leaning on that, or have ended a run of steps half way up one.
    this.#floor = {
      ...last,
      height: last.height + (steps - 1) * stepHeight,
      foot: last.foot + (steps - 1) * stepHeight,
    };
    return foot - last.foot > limit ? `no gifts: it has crept up by ${foot - last.foot}` : undefined;
  }

  #stillness({ from, to, wish, grounded, isWalking, near }) {
    const { geometry, figure, tolerance, snapDistance } = this;
    this.#idleMoves = isWalking && norm(level(wish)) === 0 ? this.#idleMoves + 1 : 0;
    if (this.#idleMoves > 0 && !grounded) return 'stillness: it lost the ground while it stood';
    const moved = norm(subtract(to, from));
    if (this.#idleMoves > 0 && moved > (this.#idleMoves > 2 ? 0 : tolerance)) return `stillness: it crept by ${moved}`;

    if (grounded) {
      const isHeld = near.some((t) => touchHeight(t, figure.parts, to, tolerance, tolerance) < Infinity);
      return isHeld ? undefined : 'stillness: it is grounded in the air';
    }
    const reach = isWalking ? snapDistance - tolerance : -tolerance;
    if (reach <= 0 || !geometry.between(to, raised(to, -figure.half - reach))) return undefined;
    const below = geometry.near(to, figure.reach + tolerance, figure.half + reach + tolerance, 0);
    const mayBeSteep = below.some(
      (t) => t.rise < this.cosine + SLOPE_DOUBT && touchHeight(t, figure.parts, to, tolerance, reach) < Infinity,
    );
    return mayBeSteep ? undefined : 'stillness: it left ground that it should have followed';
  }
}
