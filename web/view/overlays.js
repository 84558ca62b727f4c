// What the overlays show, for either view.

/** The overlays that are lines: the layer of `debugLines` that gives each, and how strongly it is drawn. */
export const LINE_OVERLAYS = /** @type {const} */ ([
  { name: 'partition', layer: 'partition', opacity: 0.4 },
  { name: 'bounds', layer: 'bounds', opacity: 0.6 },
  { name: 'normals', layer: 'contacts', opacity: 1 },
]);

/** The positions of all the contact points. @param {import('flatcollide').Contacts} contacts @param {number} dim */
export function contactPoints({ count, point, pointStart, pointCount }, dim) {
  const total = count > 0 ? pointStart[count - 1] + pointCount[count - 1] : 0;
  return point.subarray(0, dim * total);
}
