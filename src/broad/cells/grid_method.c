/* The `grid` method: equal cells, hashed into buckets by a counting sort. A body that touches more
 * than two cells along an axis is kept out of them. */
#include "base/sort.h"
#include "broad/body_sizes.h"
#include "broad/cells/cell_set.h"

enum { CORNERS = 1 << FC_DIM, BODIES_PER_BUCKET = FC_DIM == 3 ? 3 : 8, MIN_BUCKET_BITS = 7 };

/* In typical bodies. Smaller cells mean more copies of each body, and larger ones more tests. */
#define CELL_SIDE (FC_DIM == 3 ? 3.0f : 5.0f)

/* Keeps the inverse of a cell's side finite. */
#define MIN_CELL_SIDE 1e-30f

/* Cells end here, since f4_round is exact below 2^22. What lies beyond shares the outermost. */
#define MAX_CELL 4e6f

/* A bucket is the sum of a cell's coordinates times these. Modulo 128 they are 1, 5 and 25, so the
 * cells of two bodies that overlap, at most two apart on each axis, never share a bucket. Other
 * cells may, and that costs only tests. */
static const uint32_t strides[3] = {1, 0x9e377985u, 0x85ebca19u};

/* Where a body lies. */
typedef struct placement {
    uint32_t hash;  /* of its first cell */
    uint32_t entry; /* its slot, and the carried bit of each axis on which it has a second cell */
} placement;

typedef struct grid_cache {
    fc_cell_set cells; /* a bucket counts as a cell */
    FC_LIST(placement) placements;
    float side;
} grid_cache;

/* Cells are centred on whole multiples of the side. This is monotonic, rounding and all. */
FC_INLINE i4 cell_at(f4 point, float inverse_side) {
    return f4_round(f4_clamp(point * inverse_side, f4_splat(-MAX_CELL), f4_splat(MAX_CELL)));
}

static float choose_side(const fc_broad_input *input) {
    if (input->tuning->cell_size > 0) return fc_maxf(input->tuning->cell_size, MIN_CELL_SIDE);
    fc_body_sizes sizes = fc_sample_body_sizes(input);
    /* Stretching to fit the large bodies pays only while the cells stay small for the others. */
    return fc_clampf(sizes.large, CELL_SIDE * sizes.typical, 2 * CELL_SIDE * sizes.typical);
}

static void place_bodies(grid_cache *grid, const fc_broad_input *input) {
    float inverse_side = 1 / grid->side;
    placement *out = grid->placements.items;
    for (uint32_t i = 0; i < input->count; i++) {
        uint32_t slot = input->slots[i], hash = 0;
        i4 first = cell_at(fc_aabb_low(&input->bounds[slot]), inverse_side);
        i4 more = cell_at(fc_aabb_high(&input->bounds[slot]), inverse_side) - first;
        if (i4_any(more > 1)) {
            fc_cells_set_aside(&grid->cells, slot);
            continue;
        }
        FC_EACH_AXIS(k) hash += (uint32_t)first[k] * strides[k];
        *out++ = (placement){hash, slot | (i4_bits(more > 0) & (CORNERS - 1)) << FC_CARRIED_SHIFT};
    }
    grid->placements.count = (uint32_t)(out - grid->placements.items);
}

/* Takes a place in each of a body's buckets, and fills it unless `entries` is null. */
FC_INLINE void deal(const grid_cache *grid, uint32_t *entries) {
    uint32_t *places = grid->cells.ends.items, mask = grid->cells.ends.count - 1;
    uint32_t offsets[CORNERS] = {0};
    for (uint32_t corner = 0; corner < CORNERS; corner++)
        FC_EACH_AXIS(k) offsets[corner] += (corner >> k & 1) * strides[k];
    const placement *at = grid->placements.items, *end = at + grid->placements.count;
    for (; at < end; at++) {
        uint32_t hash = at->hash, slot = at->entry & FC_CELL_SLOT;
        uint32_t axes = at->entry >> FC_CARRIED_SHIFT, corner = 0;
        do { /* through every subset of the axes */
            uint32_t place = places[(hash + offsets[corner]) & mask]++;
            if (entries) entries[place] = slot | corner << FC_CARRIED_SHIFT;
            corner = (corner - axes) & axes;
        } while (corner);
    }
}

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    grid_cache *grid = context;
    fc_cell_set *cells = &grid->cells;
    if (!fc_cells_clear(cells, sink->scene->end)) return false;
    if (input->count == 0) return true;
    uint32_t buckets =
        1u << fc_maxu(fc_bits_below(input->count / BODIES_PER_BUCKET), MIN_BUCKET_BITS);
    if (!FC_RESERVE(grid->placements, input->count) || !FC_RESERVE(cells->ends, buckets))
        return false;
    grid->side = choose_side(input);
    place_bodies(grid, input);

    cells->ends.count = buckets;
    memset(cells->ends.items, 0, buckets * sizeof *cells->ends.items);
    deal(grid, NULL);
    uint32_t total = fc_counts_to_places(cells->ends.items, buckets, 0);
    if (!FC_RESERVE(cells->entries, total)) return false;
    cells->entries.count = total;
    deal(grid, cells->entries.items);
    return fc_cells_find_pairs(cells, input, sink);
}

static i4 cell_of_entry(const grid_cache *grid, const fc_aabb *bounds, uint32_t index) {
    uint32_t entry = grid->cells.entries.items[index];
    i4 cell = cell_at(fc_aabb_low(&bounds[entry & FC_CELL_SLOT]), 1 / grid->side);
    FC_EACH_AXIS(k) cell[k] += (int32_t)(entry >> (FC_CARRIED_SHIFT + k) & 1);
    return cell;
}

/* Each cell that holds a body, and the tree of those set aside. */
static bool list_cells(const void *context, const fc_broad_input *input, fc_aabb_list *boxes) {
    const grid_cache *grid = context;
    const fc_index_list *ends = &grid->cells.ends;
    for (uint32_t bucket = 0, first = 0; bucket < ends->count; first = ends->items[bucket++]) {
        for (uint32_t i = first; i < ends->items[bucket]; i++) {
            i4 cell = cell_of_entry(grid, input->bounds, i);
            uint32_t earliest = first;
            while (i4_any(cell_of_entry(grid, input->bounds, earliest) != cell)) earliest++;
            if (earliest < i) continue;
            fc_aabb box = fc_aabb_empty();
            FC_EACH_AXIS(k) {
                box.min.raw[k] = ((float)cell[k] - 0.5f) * grid->side;
                box.max.raw[k] = ((float)cell[k] + 0.5f) * grid->side;
            }
            if (!FC_PUSH(*boxes, box)) return false;
        }
    }
    return !grid->cells.any_aside || fc_bvh_list_boxes(&grid->cells.tree.tree, boxes);
}

static void release(void *context) {
    grid_cache *grid = context;
    fc_cells_free(&grid->cells);
    fc_free(grid->placements.items);
}

const fc_broad_method *fc_grid_method(void) {
    static const fc_broad_method method = {sizeof(grid_cache), find_pairs, list_cells, release};
    return &method;
}
