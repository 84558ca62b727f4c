// The least that Rapier must do, from its import to one manifold between two boxes.

export async function firstContact(dim) {
  const { default: RAPIER } = await import(`@dimforge/rapier${dim}d-simd-compat`);
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  const [a, b] = [0, 0.9].map((y) => {
    const box = RAPIER.ColliderDesc.cuboid(0.5, 0.5, 0.5).setTranslation(0, y, 0);
    return world.createCollider(box.setActiveCollisionTypes(RAPIER.ActiveCollisionTypes.FIXED_FIXED));
  });
  world.step();
  let manifolds = 0;
  world.contactPair(a, b, () => manifolds++);
  return manifolds;
}
