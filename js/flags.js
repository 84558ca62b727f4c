// The bits of the `flags` column.

/** Never pairs with another static body, and nothing pushes it. Writing its pose still works. */
export const STATIC = 1;

/** Its overlaps are reported with no points, zero depth and normal, and no response. */
export const SENSOR = 2;

/** Takes no part: for pools. */
export const DISABLED = 4;

/** Swept from its last position, so that it cannot pass through thin things. */
export const FAST = 8;

/** `step` never turns it: for characters. */
export const LOCK_ROTATION = 16;
