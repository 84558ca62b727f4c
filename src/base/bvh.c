/* Building: the boxes are sorted along a Morton curve, and ranges are split where their keys first
 * differ (Lauterbach et al., "Fast BVH construction on GPUs", 2009). A range whose keys are all
 * alike is sorted again at its own scale, so a distant box costs the others no precision. */
#include "base/bvh.h"

#include "base/sort.h"

enum {
    SORT_PASSES = 3,
    MAX_DIGIT_BITS = 11,
    SIZE_CLASS_BITS = 2,
    /* From here on ranges are halved by count, and 16 levels of four hold any number of items. */
    BALANCED_DEPTH = FC_BVH_MAX_DEPTH - 17
};

/* Centres that span less than this share one cell, since the scale would overflow. */
#define LEAST_SPAN 1e-30f

/* Unrolling these loops costs kilobytes and gains nothing. */
#define NO_UNROLL _Pragma("GCC unroll 1")

typedef struct builder {
    const fc_aabb *boxes;
    fc_bvh_scratch *scratch;
    uint32_t group_size; /* 0 when the leaves are the items themselves */
    /* The back part of `spare` takes the four children of each node, until the number of nodes is
     * known and the tree can be given just the room that it needs. */
    uint32_t *children;
    uint32_t node_count;
} builder;

void fc_bvh_scratch_free(fc_bvh_scratch *scratch) {
    FC_FREE_ALL(scratch->order.items, scratch->group_start.items, scratch->keys.items,
                scratch->spare.items);
    *scratch = (fc_bvh_scratch){0};
}

/* Puts FC_DIM - 1 zeros after each bit. */
FC_INLINE i4 spread_bits(i4 x) {
#if FC_DIM == 3
    x = (x | x << 16) & 0x030000ff;
    x = (x | x << 8) & 0x0300f00f;
    x = (x | x << 4) & 0x030c30c3;
    return (x | x << 2) & 0x09249249;
#else
    x = (x | x << 8) & 0x00ff00ff;
    x = (x | x << 4) & 0x0f0f0f0f;
    x = (x | x << 2) & 0x33333333;
    return (x | x << 1) & 0x55555555;
#endif
}

/* A key is a size class and then a place on the curve. The classes keep boxes that are far larger
 * than both the others and the gaps between them in subtrees of their own. */
static void make_keys(const fc_aabb *boxes, const uint32_t *order, uint32_t *keys, uint32_t count,
                      uint32_t axis_bits) {
    f4 low = f4_splat(INFINITY), high = -low;
    uint64_t size_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fc_aabb *box = &boxes[order[i]];
        f4 center = fc_aabb_low(box) + fc_aabb_high(box);
        low = f4_min(low, center);
        high = f4_max(high, center);
        size_bits +=
            (uint32_t)((i4)f4_greatest(fc_aabb_high(box) - fc_aabb_low(box)))[0] & INT32_MAX;
    }
    /* A float's bits are close to its logarithm, so their mean is close to the geometric mean. */
    float typical = fc_float_of_bits((uint32_t)(size_bits / count));
    float span = f4_greatest(high - low)[0];
    float large = fc_maxf(4 * typical, span / sqrtf((float)count));
    f4 class_limits = large * (f4){1, 8, 64, INFINITY};
    float scale = span > LEAST_SPAN ? (float)((1u << axis_bits) - 1) / span : 0;
    for (uint32_t i = 0; i < count; i++) {
        const fc_aabb *box = &boxes[order[i]];
        f4 min = fc_aabb_low(box), max = fc_aabb_high(box);
        i4 cell = spread_bits(f4_round((min + max - low) * scale));
        uint32_t key = fc_count_bits(i4_bits(f4_greatest(max - min) > class_limits))
                       << (FC_DIM * axis_bits);
        FC_EACH_AXIS(k) key |= (uint32_t)cell[k] << k;
        keys[i] = key;
    }
}

/* A radix sort of its own: the keys are half as wide as fc_sort's, and parts are sorted in place.
 * It is kept out of line so that its table is not on the stack once for each level of the tree. */
__attribute__((noinline)) static void sort_range(const builder *b, uint32_t first, uint32_t count) {
    uint32_t digit_bits = fc_minu((fc_bits_below(count) + 14) / SORT_PASSES, MAX_DIGIT_BITS);
    uint32_t key_bits = fc_minu(SORT_PASSES * digit_bits, 32), digits = 1u << digit_bits;
    uint32_t *order = b->scratch->order.items + first, *spare = b->scratch->spare.items;
    uint32_t *from_keys = spare, *from_order = spare + count;
    uint32_t *to_keys = b->scratch->keys.items + first, *to_order = order;
    make_keys(b->boxes, order, from_keys, count, (key_bits - SIZE_CLASS_BITS) / FC_DIM);
    memcpy(from_order, order, count * sizeof *order);

    for (uint32_t shift = 0; shift < SORT_PASSES * digit_bits; shift += digit_bits) {
        uint32_t place[1 << MAX_DIGIT_BITS];
        memset(place, 0, digits * sizeof *place);
        for (uint32_t i = 0; i < count; i++) place[from_keys[i] >> shift & (digits - 1)]++;
        for (uint32_t digit = 0, sum = 0; digit < digits; digit++) {
            sum += place[digit];
            place[digit] = sum - place[digit];
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t at = place[from_keys[i] >> shift & (digits - 1)]++;
            to_keys[at] = from_keys[i];
            to_order[at] = from_order[i];
        }
        uint32_t *sorted_keys = to_keys, *sorted_order = to_order;
        to_keys = from_keys;
        to_order = from_order;
        from_keys = sorted_keys;
        from_order = sorted_order;
    }
}

/* Where to cut a range of two or more. */
static uint32_t find_cut(const builder *b, uint32_t first, uint32_t end, uint32_t depth) {
    const uint32_t *keys = b->scratch->keys.items;
    uint32_t count = end - first;
    if (depth >= BALANCED_DEPTH) return first + count / 2;
    if (keys[first] == keys[end - 1] && count > 4) sort_range(b, first, count);
    uint32_t differing = keys[first] ^ keys[end - 1];
    if (!differing) return first + count / 2;

    uint32_t bit = 0x80000000u >> __builtin_clz(differing);
    for (uint32_t half; (half = count / 2) > 0; count -= half)
        first += keys[first + half] & bit ? 0 : half;
    return first + 1;
}

static uint32_t add_leaf(const builder *b, uint32_t first) {
    if (!b->group_size) return FC_BVH_LEAF | b->scratch->order.items[first];
    fc_index_list *starts = &b->scratch->group_start;
    starts->items[starts->count] = first;
    return FC_BVH_LEAF | starts->count++;
}

/* Cuts the longest part until there are four, or all are leaves. Returns how many there are. */
static uint32_t cut_range(const builder *b, uint32_t cuts[5], uint32_t leaf_size, uint32_t depth) {
    uint32_t parts = 1;
    for (; parts < 4; parts++) {
        uint32_t longest = 0;
        for (uint32_t i = 1; i < parts; i++)
            longest = cuts[i + 1] - cuts[i] > cuts[longest + 1] - cuts[longest] ? i : longest;
        if (cuts[longest + 1] - cuts[longest] <= leaf_size) break;
        uint32_t cut = find_cut(b, cuts[longest], cuts[longest + 1], depth);
        for (uint32_t i = 3; i > 0; i--) cuts[i + 1] = i > longest ? cuts[i] : cuts[i + 1];
        cuts[longest + 1] = cut;
    }
    return parts;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most FC_BVH_MAX_DEPTH deep */
static uint32_t add_node(builder *b, uint32_t first, uint32_t end, uint32_t depth) {
    uint32_t node = b->node_count++, leaf_size = fc_maxu(b->group_size, 1);
    uint32_t *child = b->children - 4 * (size_t)b->node_count;
    if (!b->group_size && end - first <= 4) {
        i4 leaves = i4_load(b->scratch->order.items + first) | INT32_MIN;
        i4_store(child, leaves | ((i4){0, 1, 2, 3} >= (int32_t)(end - first)));
        return node;
    }
    uint32_t cuts[5] = {first, end};
    uint32_t parts = cut_range(b, cuts, leaf_size, depth);
    i4_store(child, i4_splat(-1));
    for (uint32_t i = 0; i < parts; i++) {
        bool is_leaf = cuts[i + 1] - cuts[i] <= leaf_size;
        child[i] = is_leaf ? add_leaf(b, cuts[i]) : add_node(b, cuts[i], cuts[i + 1], depth + 1);
    }
    return node;
}

static fc_aabb group_box(const fc_aabb *boxes, const fc_bvh_scratch *groups, uint32_t group) {
    const uint32_t *start = groups->group_start.items + group;
    fc_aabb box = fc_aabb_empty();
    NO_UNROLL for (uint32_t i = start[0]; i < start[1]; i++) {
        box = fc_aabb_union(&box, &boxes[groups->order.items[i]]);
    }
    return box;
}

/* `groups` is null when the leaves are the items themselves. This is a call for each node because a
 * large tree is often built only once, and engines optimise a function between its calls. */
FC_STEP void fit_node(fc_bvh_node *nodes, uint32_t n, const fc_aabb *boxes,
                      const fc_bvh_scratch *groups) {
    f4 low[4], high[4];
    NO_UNROLL for (int i = 0; i < 4; i++) {
        uint32_t child = nodes[n].child[i];
        fc_aabb box = child == FC_BVH_UNUSED ? fc_aabb_empty()
                      : child < FC_BVH_LEAF  ? fc_bvh_node_box(nodes + child)
                      : groups               ? group_box(boxes, groups, child ^ FC_BVH_LEAF)
                                             : boxes[child ^ FC_BVH_LEAF];
        low[i] = fc_aabb_low(&box);
        high[i] = fc_aabb_high(&box);
    }
    fc_aabbs_to_lanes(&nodes[n].min, &nodes[n].max, low, high);
}

/* Like FC_RESERVE, but it keeps and clears nothing and spares little: these lists are large, and
 * most are filled only once. */
static bool reserve_bare(void *items_pointer, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return true;
    size_t roomy = needed + needed / 8 + 4;
    void *old, *fresh = fc_alloc(roomy, item_size);
    if (!fresh) return false;
    memcpy((void *)&old, items_pointer, sizeof old);
    fc_free(old);
    memcpy(items_pointer, (void *)&fresh, sizeof fresh);
    *capacity = (uint32_t)roomy;
    return true;
}

#define RESERVE_BARE(list, needed)                                                                 \
    reserve_bare((void *)&(list).items, &(list).capacity, needed, sizeof *(list).items)

static bool build(fc_bvh *tree, builder *b, const uint32_t *items, uint32_t count) {
    fc_bvh_scratch *scratch = b->scratch;
    /* Sorting takes two words of `spare` for each item not yet in a leaf. Finished nodes take at
     * most 8/3 for each other item, as all but the lowest are full, and open ones four each. */
    size_t spare = (size_t)count / 3 * 8 + 4 * (size_t)(FC_BVH_MAX_DEPTH + 4);
    if (!RESERVE_BARE(scratch->order, count + 3) || !RESERVE_BARE(scratch->keys, count) ||
        !RESERVE_BARE(scratch->spare, spare) ||
        (b->group_size && !RESERVE_BARE(scratch->group_start, count + 1)))
        return false;
    scratch->order.count = count;
    scratch->group_start.count = 0;
    b->children = scratch->spare.items + spare;
    for (uint32_t i = 0; i < count; i++) scratch->order.items[i] = items ? items[i] : i;
    if (count > 0) {
        sort_range(b, 0, count);
        add_node(b, 0, count, 0);
    }
    if (b->group_size) scratch->group_start.items[scratch->group_start.count++] = count;

    if (!RESERVE_BARE(tree->nodes, b->node_count)) return false;
    tree->nodes.count = b->node_count;
    for (size_t n = 0; n < b->node_count; n++)
        i4_store(tree->nodes.items[n].child, i4_load(b->children - 4 * (n + 1)));
    for (uint32_t n = b->node_count; n-- > 0;)
        fit_node(tree->nodes.items, n, b->boxes, b->group_size ? scratch : NULL);
    return true;
}

bool fc_bvh_build(fc_bvh *tree, const fc_aabb *boxes, const uint32_t *items, uint32_t count,
                  fc_bvh_scratch *scratch) {
    return build(tree, &(builder){.boxes = boxes, .scratch = scratch}, items, count);
}

bool fc_bvh_build_once(fc_bvh *tree, const fc_aabb *boxes, const uint32_t *items, uint32_t count) {
    fc_bvh_scratch scratch = {0};
    bool built = fc_bvh_build(tree, boxes, items, count, &scratch);
    fc_bvh_scratch_free(&scratch);
    return built;
}

bool fc_bvh_build_groups(fc_bvh *tree, const fc_aabb *boxes, uint32_t count, uint32_t group_size,
                         fc_bvh_scratch *scratch) {
    builder b = {.boxes = boxes, .scratch = scratch, .group_size = group_size};
    return build(tree, &b, NULL, count);
}

bool fc_bvh_list_boxes(const fc_bvh *tree, fc_aabb_list *boxes) {
    for (uint32_t n = 0; n < tree->nodes.count; n++)
        if (!FC_PUSH(*boxes, fc_bvh_node_box(&tree->nodes.items[n]))) return false;
    return true;
}
