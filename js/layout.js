// The C header's structs and numbers, as the wasm has them, under their C names.
// tests/package/layout.test.mjs holds every export against include/. To add a struct, list its fields in order.

/** @typedef {{ isFloat: boolean, length: number }} FieldType each number is one 32-bit word */

/** @param {number} length @returns {FieldType} @__NO_SIDE_EFFECTS__ */
const floats = (length) => ({ isFloat: true, length });

/** Whole numbers, pointers, or a struct of them. @param {number} length @returns {FieldType} @__NO_SIDE_EFFECTS__ */
const words = (length) => ({ isFloat: false, length });

const FLOAT = floats(1);
const VECTOR = floats(3);
const ROTATION = floats(4);
const UINT = words(1);
const POINTER = words(1);

/**
 * Each field's offset in words, so `f32[at + fc_ray.max_distance]` is a field of the fc_ray at word `at`.
 * @template {string} Field
 * @typedef {Record<Field, number> & { WORDS: number, BYTES: number, TYPES: Record<Field, FieldType> }} Struct
 */

/**
 * @template {string} Field
 * @param {Record<Field, FieldType>} types
 * @__NO_SIDE_EFFECTS__
 */
function struct(types) {
  let size = 0;
  const offsets = Object.entries(types).map(([field, { length }]) => {
    size += length;
    return [field, size - length];
  });
  return /** @type {Struct<Field>} */ ({ ...Object.fromEntries(offsets), WORDS: size, BYTES: 4 * size, TYPES: types });
}

// world.h

export const FC_NONE = 0xffffffff;
export const FC_MAX_CAPACITY = 2 ** 24;
export const FC_MAX_PAIRS = 2 ** 28;

export const FC_OK = 0;
export const FC_INVALID_ARGUMENT = 1;
export const FC_OUT_OF_MEMORY = 2;
export const FC_INVALID_BODY = 3;
export const FC_SLOT_IN_USE = 5;
export const FC_UNKNOWN_SHAPE = 6;
export const FC_SHAPE_IN_USE = 7;
export const FC_TOO_MANY_PAIRS = 8;
export const FC_LIMIT_EXCEEDED = 9;
export const FC_INVALID_SNAPSHOT = 10;

export const fc_error = struct({ body: UINT, column: UINT, element: UINT });

export const fc_world_def = struct({
  capacity: UINT,
  max_pairs: UINT,
  margin: FLOAT,
  narrow_phase: UINT,
  skip_invalid: UINT,
});

// bodies.h

export const FC_COLUMN_POSITION = 0;
export const FC_COLUMN_ROTATION = 1;
export const FC_COLUMN_SCALE = 2;
export const FC_COLUMN_SHAPE = 3;
export const FC_COLUMN_FLAGS = 6;
export const FC_COLUMN_VELOCITY = 7;
export const FC_COLUMN_ANGULAR_VELOCITY = 8;
export const FC_COLUMN_INVERSE_MASS = 9;
export const FC_COLUMN_LINEAR_DAMPING = 12;

export const fc_bodies = struct({
  position: POINTER,
  rotation: POINTER,
  scale: POINTER,
  shape: POINTER,
  layer: POINTER,
  mask: POINTER,
  flags: POINTER,
});

// shapes.h

export const fc_shape_def = struct({
  type: UINT,
  radius: FLOAT,
  half_height: FLOAT,
  half_extents: VECTOR,
  points: POINTER,
  point_count: UINT,
  max_vertices: UINT,
});

export const fc_placement = struct({ shape: UINT, position: VECTOR, rotation: ROTATION, scale: FLOAT });

export const fc_pair_contact = struct({
  point_count: UINT,
  normal: VECTOR,
  depth: FLOAT,
  point: floats(4 * 3),
  point_depth: floats(4),
});

export const fc_pair_distance = struct({ distance: FLOAT, point_a: VECTOR, point_b: VECTOR });

// broad_phase.h

export const fc_broad_phase_def = struct({
  type: UINT,
  cell_size: FLOAT,
  leaf_size: UINT,
  k: UINT,
  seed: UINT,
  eps: FLOAT,
  min_points: UINT,
});

// clusters.h

export const fc_clusters = struct({ count: UINT, label: POINTER, centers: POINTER });

// contacts.h

export const fc_contacts = struct({
  count: UINT,
  capacity: UINT,
  body_a: POINTER,
  body_b: POINTER,
  part_a: POINTER,
  part_b: POINTER,
  normal: POINTER,
  depth: POINTER,
  point_start: POINTER,
  point_count: POINTER,
  began: POINTER,
  impulse: POINTER,
  time: POINTER,
  point_total: UINT,
  point_capacity: UINT,
  point: POINTER,
  point_depth: POINTER,
  point_id: POINTER,
  ended_count: UINT,
  ended_capacity: UINT,
  ended_a: POINTER,
  ended_b: POINTER,
});

export const fc_candidates = struct({ count: UINT, body_a: POINTER, body_b: POINTER });

export const fc_stats = struct({ bodies: UINT, candidates: UINT, general_pairs: UINT, awake: UINT });

// level_shapes.h

export const FC_MAX_GRID_SIDE = 2 ** 20;

export const fc_child_def = struct({ shape: UINT, position: VECTOR, rotation: ROTATION });

export const fc_mesh_def = struct({
  positions: POINTER,
  vertex_count: UINT,
  stride: UINT,
  indices: POINTER,
  triangle_count: UINT,
});

export const fc_heightfield_def = struct({ heights: POINTER, rows: UINT, columns: UINT, spacing: floats(2) });

export const fc_chain_def = struct({ points: POINTER, point_count: UINT, loop: UINT });

export const fc_tilemap_def = struct({ tiles: POINTER, rows: UINT, columns: UINT, tile_size: FLOAT });

export const FC_TILE_FULL = 0x1fffffff;
export const FC_MAX_TILE_CORNERS = 1024;
export const FC_MAX_POLYGON_POINTS = 2 ** 17;

export const fc_tile_shape_def = struct({ value: UINT, shape: UINT, position: floats(2), rotation: FLOAT });

export const fc_shaped_tilemap_def = struct({
  tiles: POINTER,
  rows: UINT,
  columns: UINT,
  tile_size: floats(2),
  shapes: POINTER,
  shape_count: UINT,
});

export const fc_polygon_def = struct({ points: POINTER, point_counts: POINTER, outline_count: UINT });

export const fc_polygon_fault = struct({ edges: words(2), position: floats(2) });

// filters.h

export const FC_IGNORE_LIST = 0xfffffffe;

// queries.h

export const fc_filter = struct({ mask: UINT, ignore: UINT, sensors: UINT });

export const fc_ray = struct({ origin: VECTOR, direction: VECTOR, max_distance: FLOAT });

export const fc_hit = struct({ body: UINT, part: UINT, distance: FLOAT, point: VECTOR, normal: VECTOR });

export const fc_hits = struct({ count: UINT, hits: POINTER });

export const fc_slots = struct({ count: UINT, slots: POINTER });

export const fc_ray_batch = struct({
  count: UINT,
  origins: POINTER,
  directions: POINTER,
  max_distance: FLOAT,
  body: POINTER,
  part: POINTER,
  distance: POINTER,
  normal: POINTER,
});

// characters.h

export const FC_RIDE = 1;
export const FC_DROP_THROUGH = 2;

export const FC_HIT_WALL = 1;
export const FC_HIT_CEILING = 2;
export const FC_SQUEEZED = 4;

export const fc_character_options = struct({
  up: VECTOR,
  max_slope: FLOAT,
  step_height: FLOAT,
  snap_distance: FLOAT,
  corner_correction: FLOAT,
  flags: UINT,
  mass: FLOAT,
  inverse_mass: POINTER,
});

export const fc_character_result = struct({
  position: VECTOR,
  translation: VECTOR,
  carried: VECTOR,
  ground_body: UINT,
  ground_part: UINT,
  ground_normal: VECTOR,
  flags: UINT,
  hit_count: UINT,
});

export const fc_character_batch = struct({
  count: UINT,
  bodies: POINTER,
  translations: POINTER,
  rows: POINTER,
  results: POINTER,
});

// response.h

export const fc_motion = struct({
  velocity: POINTER,
  angular_velocity: POINTER,
  inverse_mass: POINTER,
  restitution: POINTER,
  friction: POINTER,
});

export const fc_body_state = struct({
  placement: words(9),
  flags: UINT,
  velocity: VECTOR,
  angular_velocity: VECTOR,
  inverse_mass: FLOAT,
});

export const fc_mass_properties = struct({ volume: FLOAT, center: VECTOR, inertia: floats(9) });

// inspect.h

export const FC_FOUND_LISTS = 7;

export const fc_lines = struct({ count: UINT, ends: POINTER });

export const fc_inspection = struct({
  ran_epa: UINT,
  normal: VECTOR,
  depth: FLOAT,
  count: words(FC_FOUND_LISTS),
  rows: POINTER,
});

// snapshots.h

export const FC_SNAPSHOT_HEADER_BYTES = 32;

export const fc_live_columns = struct({
  slot_count: UINT,
  position: POINTER,
  rotation: POINTER,
  scale: POINTER,
  shape: POINTER,
  layer: POINTER,
  mask: POINTER,
  flags: POINTER,
  velocity: POINTER,
  angular_velocity: POINTER,
  inverse_mass: POINTER,
  restitution: POINTER,
  friction: POINTER,
  linear_damping: POINTER,
  angular_damping: POINTER,
  gravity_scale: POINTER,
  is_filled: POINTER,
});

export const fc_snapshot = struct({ bytes: POINTER, size: UINT });
