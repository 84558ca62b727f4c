/* The `octree` and `quadtree` method. A cube around the bodies is halved on every axis, again and
 * again, and a body goes to each child that it touches. Only the leaves are kept. */
#include "broad/cells/cell_set.h"

enum {
    CHILDREN = 1 << FC_DIM,
    AXES = CHILDREN - 1,
    LEAF_SIZE = FC_DIM == 3 ? 48 : 32,
    MAX_DEPTH = 64, /* from the largest coordinate down to the smallest shape */
    /* Splitting stops for good at this many entries for each body, which bounds the memory. */
    MAX_COPIES = 12
};

/* A cell is small enough when its children would hold this many copies of each of its bodies. */
#define MAX_SPLIT_COPIES (FC_DIM == 3 ? 3.0f : 2.25f)

typedef struct orthtree_cache {
    fc_cell_set cells;
    fc_aabb_list leaves;
    /* For each cell on the way down, its entries and then their sides: a bit for each axis on which
     * the body reaches below the middle, and above those, one for each on which it reaches it. */
    fc_index_list stack;
    const fc_aabb *bounds;
    uint32_t leaf_size;
    uint32_t spare_copies;
} orthtree_cache;

static bool add_leaf(orthtree_cache *tree, const fc_aabb *cell, uint32_t first, uint32_t count) {
    fc_index_list *entries = &tree->cells.entries;
    if (!FC_RESERVE(*entries, entries->count + count)) return false;
    memcpy(entries->items + entries->count, tree->stack.items + first, count * sizeof(uint32_t));
    entries->count += count;
    return FC_PUSH(tree->cells.ends, entries->count) && FC_PUSH(tree->leaves, *cell);
}

/* Returns how many entries the children will have in all. */
static uint32_t find_sides(uint32_t *sides, const fc_aabb *bounds, const uint32_t *entries,
                           uint32_t count, f4 middle) {
    uint32_t copies = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fc_aabb *box = &bounds[entries[i] & FC_CELL_SLOT];
        uint32_t below = i4_bits(fc_aabb_low(box) < middle) & AXES;
        uint32_t above = i4_bits(fc_aabb_high(box) >= middle) & AXES;
        sides[i] = below | above << FC_DIM;
        copies += 1u << fc_count_bits(below & above);
    }
    i4_store(sides + count, i4_splat(0));
    return copies;
}

/* Bit k of `child` is set for the upper half along axis k. Returns how many entries it gets. */
static uint32_t pick_entries(uint32_t *out, const uint32_t *entries, const uint32_t *sides,
                             uint32_t count, int32_t child) {
    int32_t needed = (child ^ AXES) | child << FC_DIM;
    uint32_t picked = 0;
    for (uint32_t i = 0; i < count; i += 4) {
        i4 side = i4_load(sides + i);
        uint32_t inside = i4_bits((side & needed) == needed);
        i4 carried = (side & child) << FC_CARRIED_SHIFT;
        i4_store(out + picked, i4_compress(i4_load(entries + i) | carried, inside));
        picked += fc_count_bits(inside);
    }
    return picked;
}

/* The cell's entries are the `count` on top of the stack, from `first`. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep */
static bool split(orthtree_cache *tree, const fc_aabb *cell, uint32_t first, uint32_t count,
                  uint32_t depth) {
    if (count <= tree->leaf_size || depth == MAX_DEPTH) return add_leaf(tree, cell, first, count);
    uint32_t sides = first + count, top = sides + count + 4;
    if (!FC_RESERVE(tree->stack, (size_t)top + count + 4)) return false;
    f4 low = fc_aabb_low(cell), high = fc_aabb_high(cell), middle = (low + high) / 2;
    uint32_t *stack = tree->stack.items;
    uint32_t copies = find_sides(stack + sides, tree->bounds, stack + first, count, middle);
    if ((float)copies > MAX_SPLIT_COPIES * (float)count || copies - count > tree->spare_copies)
        return add_leaf(tree, cell, first, count);
    tree->spare_copies -= copies - count;

    for (int32_t child = 0; child < CHILDREN; child++) {
        stack = tree->stack.items;
        uint32_t picked = pick_entries(stack + top, stack + first, stack + sides, count, child);
        i4 is_upper = ((i4){1, 2, 4, 8} & child) != 0;
        fc_aabb half;
        fc_aabb_store(&half, f4_select(is_upper, middle, low), f4_select(is_upper, high, middle));
        if (picked && !split(tree, &half, top, picked, depth + 1)) return false;
    }
    return true;
}

/* It starts at the bodies' lowest corner, so that a flat crowd is not cut along its plane. */
static fc_aabb root_cube(const fc_broad_input *input) {
    fc_aabb box = fc_aabb_empty();
    for (uint32_t i = 0; i < input->count; i++)
        box = fc_aabb_union(&box, &input->bounds[input->slots[i]]);
    fc_vec corner = fc_add(box.min, fc_fill(fc_aabb_longest_side(&box)));
    return fc_aabb_make(box.min, fc_max(box.max, corner));
}

static bool find_pairs(void *context, const fc_broad_input *input, fc_pair_sink *sink) {
    orthtree_cache *tree = context;
    tree->leaves.count = 0;
    if (!fc_cells_clear(&tree->cells, sink->scene->end)) return false;
    if (input->count == 0) return true;
    if (!FC_RESERVE(tree->stack, input->count)) return false;
    memcpy(tree->stack.items, input->slots, input->count * sizeof *input->slots);
    tree->bounds = input->bounds;
    tree->leaf_size = input->tuning->leaf_size ? input->tuning->leaf_size : LEAF_SIZE;
    tree->spare_copies = (MAX_COPIES - 1) * input->count;
    fc_aabb root = root_cube(input);
    return split(tree, &root, 0, input->count, 0) && fc_cells_find_pairs(&tree->cells, input, sink);
}

static bool list_cells(const void *context, const fc_broad_input *input, fc_aabb_list *cells) {
    (void)input;
    const fc_aabb_list *leaves = &((const orthtree_cache *)context)->leaves;
    for (uint32_t i = 0; i < leaves->count; i++)
        if (!FC_PUSH(*cells, leaves->items[i])) return false;
    return true;
}

static void release(void *context) {
    orthtree_cache *tree = context;
    fc_cells_free(&tree->cells);
    fc_free(tree->leaves.items);
    fc_free(tree->stack.items);
}

const fc_broad_method *fc_orthtree_method(void) {
    static const fc_broad_method method = {sizeof(orthtree_cache), find_pairs, list_cells, release};
    return &method;
}
