// The peers' rays. Each returns a function that casts a whole batch, with normals, and counts the hits.

/** Rapier's world of a scene, after the frames up to `frame`. */
export async function rapierRays(scene, poses, origins, directions, maxDistance) {
  const { default: RAPIER } = await import('@dimforge/rapier3d-simd-compat');
  const rapier = await (await import('./rapier3d.mjs')).load(scene);
  for (const { position, rotation } of poses) rapier.frame(position, rotation);
  const at = (list, i) => ({ x: list[3 * i], y: list[3 * i + 1], z: list[3 * i + 2] });
  const rays = Array.from({ length: origins.length / 3 }, (_, i) => new RAPIER.Ray(at(origins, i), at(directions, i)));
  return () => {
    let hits = 0;
    for (const ray of rays) if (rapier.world.castRayAndGetNormal(ray, maxDistance, true)) hits++;
    return hits;
  };
}

/** Returns a function that builds three-mesh-bvh's tree, with its defaults, and returns the caster. */
export async function meshBvhBuilder(positions, indices, origins, directions) {
  const { BufferAttribute, BufferGeometry, DoubleSide, Ray } = await import('three');
  const { MeshBVH } = await import('three-mesh-bvh');
  const ray = new Ray();
  return () => {
    const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
    const tree = new MeshBVH(geometry.setIndex(new BufferAttribute(indices.slice(), 1)));
    return () => {
      let hits = 0;
      for (let i = 0; i < origins.length; i += 3) {
        ray.origin.fromArray(origins, i);
        ray.direction.fromArray(directions, i);
        if (tree.raycastFirst(ray, DoubleSide)) hits++;
      }
      return hits;
    };
  };
}

/** three.js's torus knot with a million triangles. */
export async function millionTriangles() {
  const { TorusKnotGeometry } = await import('three');
  const geometry = new TorusKnotGeometry(1, 0.3, 5000, 100);
  return { positions: geometry.attributes.position.array, indices: geometry.index.array };
}
