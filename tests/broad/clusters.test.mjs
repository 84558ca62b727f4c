import assert from 'node:assert/strict';
import { test } from 'node:test';
import densityClustering from 'density-clustering';
import { assertNear, assertRefused } from '../support/assert.mjs';
import { inBothDimensions } from '../support/dimensions.mjs';
import { between, integer, makeRandom } from '../support/random.mjs';
import { times } from '../support/vector.mjs';

const distance = (p, q) => Math.sqrt(p.reduce((sum, x, k) => sum + (x - q[k]) ** 2, 0));

/** DBSCAN straight from its definition. */
function dbscanByDefinition(points, eps, minPoints) {
  const slots = [...points.keys()];
  const neighbours = points.map((p) => slots.filter((j) => distance(p, points[j]) <= eps));
  const isCore = neighbours.map((list) => list.length >= minPoints);
  const root = slots.map(() => -1);
  for (const start of slots.filter((i) => isCore[i])) {
    const queue = [start];
    for (const i of queue) {
      if (root[i] >= 0) continue;
      root[i] = start;
      queue.push(...neighbours[i].filter((j) => isCore[j] && root[j] < 0));
    }
  }
  const owner = slots.map((i) => root[neighbours[i].find((j) => isCore[j])] ?? -1);
  const order = [...new Set(owner.filter((start) => start >= 0))];
  return { count: order.length, label: Int32Array.from(owner, (start) => order.indexOf(start)), isCore };
}

inBothDimensions(({ World, dim, vec, ball, STATIC, DISABLED }) => {
  const random = makeRandom(10 + dim);
  const scatter = (side) => times(dim, () => between(random, -side, side) / 2);

  /** Point i is near home i % homes, and is what float32 will store. */
  function flocks(count, homes, side, spread) {
    const at = times(homes, () => scatter(side));
    return times(count, (i) => scatter(spread * random()).map((x, k) => Math.fround(x + at[i % homes][k])));
  }

  function worldOf(points, capacity = points.length) {
    const world = new World({ capacity });
    world.addMany(new Uint32Array(points.length).fill(world.createShape(ball(0.5))), { position: points.flat() });
    return world;
  }

  function assertDbscanExact(points, eps, minPoints) {
    const { count, label } = dbscanByDefinition(points, eps, minPoints);
    assert.deepEqual(worldOf(points).clusters({ type: 'dbscan', eps, minPoints }), { count, label });
  }

  test("DBSCAN's clusters, core points and noise agree with density-clustering", () => {
    const points = flocks(900, 6, 40, 20);
    const [eps, minPoints] = [1.3, 5];
    const { count, label } = worldOf(points).clusters({ type: 'dbscan', eps, minPoints });
    const peer = new densityClustering.DBSCAN();
    const theirs = peer.run(points, eps, minPoints);
    const isCore = points.map((_, i) => peer._regionQuery(i).length >= minPoints);
    assert.ok(count > 3 && isCore.some((core, i) => !core && label[i] >= 0) && label.includes(-1));

    // A border point may go to either of two clusters, so those are compared by their core points.
    const ours = times(count, (cluster) => [...points.keys()].filter((i) => label[i] === cluster));
    const cores = (clusters) => clusters.map((members) => `${members.filter((i) => isCore[i]).sort()}`).sort();
    assert.deepEqual(cores(ours), cores(theirs));
    assert.deepEqual(new Set(ours.flat()), new Set(theirs.flat()));
  });

  test('DBSCAN follows its definition at any density', () => {
    for (const minPoints of [1, 2, 4, 12, 90, 1000]) {
      for (const eps of [0.2, 1, 3, 100]) assertDbscanExact(flocks(400, integer(random, 1, 9), 25, 12), eps, minPoints);
    }
  });

  test('DBSCAN counts a neighbour at exactly eps, and none beyond', () => {
    const lattice = times(300, () => times(dim, () => integer(random, 0, dim === 3 ? 9 : 24)));
    for (const eps of [1, 1 - 1e-12, Math.SQRT2, Math.SQRT2 - 1e-12]) assertDbscanExact(lattice, eps, 3);
  });

  test('DBSCAN is exact at any scale, and with a body far away', () => {
    for (const scale of [1e-40, 1e-25, 1e12]) {
      const points = flocks(300, 4, 25, 12).map((p) => p.map((x) => Math.fround(x * scale)));
      assertDbscanExact([...points, vec(2 ** 49, 0, 0)], scale, 4);
    }
  });

  test('a border point joins its lowest-slot core neighbour, and can give the cluster its number', () => {
    const points = [0, 10, -1, 1, -1.5, -1.6, -1.7, 1.5, 1.6, 1.7].map((x) => vec(x, 0, 0));
    const { label } = worldOf(points).clusters({ type: 'dbscan', eps: 1, minPoints: 4 });
    assert.deepEqual([...label], [0, -1, 0, 1, 0, 0, 0, 1, 1, 1]);
  });

  test('DBSCAN keeps apart two heaps of 50,000 that are just out of reach', () => {
    const points = times(100_000, (i) => scatter(0.3).map((x, k) => x + (k === 0 ? 1.31 * (i % 2) : 0)));
    const { count, label } = worldOf(points).clusters({ type: 'dbscan', eps: 1, minPoints: 20_000 });
    assert.equal(count, 2);
    assert.ok(label.every((cluster, i) => cluster === i % 2));
  });

  test('k-means ends with each body at its nearest centre, and each centre at its mean', () => {
    const points = flocks(1501, 5, 30, 30);
    for (const k of [1, 2, 7, 60]) {
      const { count, label, centers } = worldOf(points).clusters({ type: 'kmeans', k, seed: k });
      assert.deepEqual([count, centers.length], [k, dim * k]);
      const centres = times(k, (c) => [...centers.subarray(dim * c, dim * (c + 1))]);
      centres.forEach((centre, c) => {
        const members = points.filter((_, i) => label[i] === c);
        const mean = times(dim, (axis) => members.reduce((sum, p) => sum + p[axis], 0) / members.length);
        assertNear(centre, mean, 4e-6); // two float32 steps at 30
      });
      points.forEach((p, i) => {
        const least = Math.min(...centres.map((centre) => distance(p, centre)));
        assertNear(distance(p, centres[label[i]]), least, 1e-5);
      });
    }
  });

  test('k-means finds flocks that are far apart, from any seed', () => {
    const world = worldOf(flocks(2000, 20, 1e4, 5));
    for (let seed = 0; seed < 20; seed++) {
      const { label } = world.clusters({ type: 'kmeans', k: 20, seed });
      assert.equal(new Set(label).size, 20);
      assert.ok(label.every((cluster, i) => cluster === label[i % 20]));
    }
  });

  test('k-means gives no more clusters than there are distinct positions', () => {
    const spots = [vec(1, 2, 3), vec(4, 5, 6), vec(-(2 ** 49), 0, 0)];
    const { count, label, centers } = worldOf(times(9, (i) => spots[i % 3])).clusters({ type: 'kmeans', k: 1e9 });
    assert.equal(count, 3);
    for (const [i, c] of label.entries()) assertNear(centers.subarray(dim * c, dim * (c + 1)), spots[i % 3], 0);
  });

  test('k-means depends on the seed, and not on what the world did before', () => {
    const points = flocks(500, 1, 0, 50);
    const options = { type: 'kmeans', k: 12, seed: 5 };
    const used = worldOf(points.toReversed());
    used.setBroadPhase('kmeans');
    used.collide();
    used.clusters(options);
    used.bodies.position.set(points.flat());
    const result = used.clusters(options);
    assert.notDeepEqual(used.clusters({ ...options, seed: 6 }).label, result.label);
    assert.deepEqual(result, worldOf(points).clusters(options));
  });

  for (const options of [
    { type: 'dbscan', eps: 1, minPoints: 2 },
    { type: 'kmeans', k: 1 },
  ]) {
    test(`${options.type} takes static bodies, and leaves out disabled ones and empty slots`, () => {
      const world = worldOf(
        times(4, () => vec(0, 0, 0)),
        6,
      );
      world.bodies.flags.set([STATIC, DISABLED]);
      world.remove(2);
      assert.deepEqual([...world.clusters(options).label], [0, -1, -1, 0, -1, -1]);
      world.clear();
      const { count, label } = world.clusters(options);
      assert.deepEqual([count, ...label], [0, -1, -1, -1, -1, -1, -1]);
    });

    test(`${options.type} checks the live columns, and changes no event`, () => {
      const world = worldOf([vec(0, 0, 0), vec(0.5, 0, 0)]);
      world.collide();
      world.bodies.position[dim] = Number.NaN;
      assert.equal(assertRefused(() => world.clusters(options), /position/).body, 1);
      world.bodies.position[dim] = 50;
      assert.equal(world.clusters(options).count, options.type === 'kmeans' ? 1 : 0);
      world.bodies.position[dim] = 0.5;
      const { count, began, endedCount } = world.collide();
      assert.deepEqual([count, began[0], endedCount], [1, 0, 0]);
    });
  }
});
