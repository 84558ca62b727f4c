#include "shapes/level/build_parts.h"

#include <float.h>

#include "base/dvec.h"
#include "shapes/body.h"

/* A triangle is a needle if rounding its corners could account for its whole height, and that is
 * under this share of its length. The second test spares fine meshes far from their origin. */
#define NEEDLE_ASPECT 0.001f
#define NEEDLE_BIT 0x80000000u

fc_shape *fc_parts_start(fc_shape_type type) {
    fc_shape *shape = fc_alloc_zeroed(1, sizeof *shape);
    if (!shape) return NULL;
    shape->type = type;
    shape->parts = fc_alloc_zeroed(1, sizeof *shape->parts);
    if (shape->parts) return shape;
    fc_free(shape);
    return NULL;
}

void fc_parts_set_bounds(fc_shape *shape, fc_aabb bounds) {
    fc_shape_set_bounds(shape, bounds);
    shape->reach = fc_length(fc_max(fc_negate(bounds.min), bounds.max));
}

fc_status fc_parts_finish(fc_shape **result, fc_shape *shape, fc_status status, fc_aabb bounds) {
    if (status == FC_OK &&
        !(fc_vec_is_coordinate(bounds.min) && fc_vec_is_coordinate(bounds.max))) {
        status = FC_INVALID_ARGUMENT;
    }
    if (status != FC_OK) {
        fc_shape_destroy(shape);
        return status;
    }
    fc_parts_set_bounds(shape, bounds);
    *result = shape;
    return FC_OK;
}

static fc_status read_child(fc_child *child, const fc_registry *shapes, const fc_child_def *def) {
    child->shape = fc_registry_find(shapes, def->shape);
    if (!child->shape) return FC_UNKNOWN_SHAPE;
    child->position = fc_vec_load(def->position);
    bool valid = fc_is_convex(child->shape) && fc_vec_is_coordinate(child->position) &&
                 fc_rot_read(&child->rotation, def->rotation);
    return valid ? FC_OK : FC_INVALID_ARGUMENT;
}

bool fc_parts_own(fc_parts *parts, fc_shape *shape) {
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers */
    if (shape && FC_PUSH(parts->owned, shape)) return true;
    fc_shape_destroy(shape);
    return false;
}

fc_shape *fc_compound_start(uint32_t count) {
    fc_shape *made = fc_parts_start(FC_COMPOUND);
    if (!made) return NULL;
    made->parts->count = count;
    made->parts->children = fc_alloc(count, sizeof(fc_child));
    if (made->parts->children) return made;
    fc_shape_destroy(made);
    return NULL;
}

static fc_status build_child_tree(fc_parts *parts) {
    fc_aabb *boxes = fc_alloc(parts->count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < parts->count; i++) {
        const fc_child *child = parts->children + i;
        fc_body body = fc_body_make(child->shape, child->position, child->rotation, 1);
        boxes[i] = fc_body_bounds(&body, 0);
    }
    bool built = boxes && fc_bvh_build_once(&parts->tree, boxes, NULL, parts->count);
    fc_free(boxes);
    return built ? FC_OK : FC_OUT_OF_MEMORY;
}

fc_status fc_compound_finish(fc_shape **result, fc_shape *compound, fc_status status) {
    if (status == FC_OK) status = build_child_tree(compound->parts);
    for (uint32_t i = 0; status == FC_OK && i < compound->parts->count; i++)
        compound->has_one_way |= compound->parts->children[i].shape->has_one_way;
    return fc_parts_finish(result, compound, status, fc_bvh_bounds(&compound->parts->tree));
}

fc_status fc_compound_create(fc_shape **shape, const fc_registry *shapes,
                             const fc_child_def *children, uint32_t count, uint32_t *element) {
    if (!children || count == 0) return FC_INVALID_ARGUMENT;
    if (count > FC_MAX_PARTS) return FC_LIMIT_EXCEEDED;
    fc_shape *made = fc_compound_start(count);
    if (!made) return FC_OUT_OF_MEMORY;
    fc_status status = FC_OK;
    for (uint32_t i = 0; i < count && status == FC_OK; i++) {
        status = read_child(made->parts->children + i, shapes, children + i);
        if (status != FC_OK) *element = i;
    }
    return fc_compound_finish(shape, made, status);
}

void fc_compound_count_uses(const fc_shape *shape, const fc_registry *shapes, int change) {
    for (uint32_t i = 0; shape->type == FC_COMPOUND && i < shape->parts->count; i++) {
        fc_shape *child = fc_registry_find(shapes, shape->parts->children[i].shape->id);
        if (child) child->compound_uses += (uint32_t)change;
    }
}

/* Each corner as one vector, laid out like a box's. Adding zero turns -0 into 0, so that equal
 * corners have equal bits. */
FC_INLINE void read_facet(f4 corners[FC_DIM], fc_facet_source source, uint32_t facet) {
    FC_EACH_AXIS(k) {
        uint32_t vertex = (FC_DIM == 3 || source.names ? FC_DIM * facet : facet) + (uint32_t)k;
        if (source.indices) vertex = source.indices[vertex];
        if (FC_DIM == 2 && vertex == source.vertex_count) vertex = 0;
        const float *at = source.positions + (size_t)vertex * source.stride;
        corners[k] =
            (FC_DIM == 3 ? (f4){at[0], at[1], at[2], 0} : (f4){at[0], at[1], at[0], at[1]}) + 0.0f;
    }
}

static bool source_is_valid(const fc_facet_source *source, uint32_t *element) {
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        if (fc_vec_is_coordinate(fc_vec_load(source->positions + (size_t)i * source->stride)))
            continue;
        *element = i;
        return false;
    }
    for (uint32_t i = 0; source->indices && i < FC_DIM * source->facet_count; i++) {
        if (source->indices[i] < source->vertex_count) continue;
        *element = source->vertex_count + i;
        return false;
    }
    return true;
}

#if FC_DIM == 3
/* Whether a triangle has any area; if it is a needle, *name is marked. */
FC_INLINE bool has_extent(uint32_t *name, const f4 corners[3], f4 low, f4 high) {
    f4 u = corners[1] - corners[0], v = corners[2] - corners[0], length = f4_greatest(high - low);
    f4 cross = u * F4_SHUFFLE(v, v, 1, 2, 0, 3) - v * F4_SHUFFLE(u, u, 1, 2, 0, 3);
    if (i4_any(f4_abs(cross) > 2 * NEEDLE_ASPECT * length * length)) return true;

    dvec exact[3];
    FC_EACH_AXIS(i) exact[i] = (dvec){{corners[i][0], corners[i][1], corners[i][2]}};
    double area2 =
        dvec_length2(dvec_cross(dvec_sub(exact[1], exact[0]), dvec_sub(exact[2], exact[0])));
    float rounding = 2 * FLT_EPSILON * f4_greatest(f4_max(-low, high))[0];
    double least = (double)length[0] * fc_minf(rounding, NEEDLE_ASPECT * length[0]);
    if (area2 <= least * least) *name |= NEEDLE_BIT;
    return area2 > 0;
}
#endif

/* Lists the facets that have any area or length, with their boxes. Returns how many there are, or 0
 * if all are needles, which nothing could touch. */
static uint32_t keep_facets(uint32_t *kept, fc_aabb *boxes, fc_facet_source source) {
    uint32_t count = 0;
    for (uint32_t facet = 0; facet < source.facet_count; facet++) {
        f4 corners[FC_DIM];
        read_facet(corners, source, facet);
        f4 low = f4_min(f4_min(corners[0], corners[1]), corners[FC_DIM - 1]);
        f4 high = f4_max(f4_max(corners[0], corners[1]), corners[FC_DIM - 1]);
        fc_aabb_store(boxes + count, low, high);
        kept[count] = facet;
#if FC_DIM == 3
        count += has_extent(kept + count, corners, low, high);
#else
        count += i4_any(low != high);
#endif
    }
    for (uint32_t i = 0; i < count; i++) {
        if (FC_DIM == 2 || !(kept[i] & NEEDLE_BIT)) return count;
    }
    return 0;
}

/* Puts the lesser of two corners first, in each lane. */
FC_INLINE void order_corners(wvec *first, wvec *second) {
    i4 swap = i4_splat(0);
    FC_UNROLL for (int k = FC_DIM - 1; k >= 0; k--) {
        swap = (second->at[k] < first->at[k]) | ((second->at[k] == first->at[k]) & swap);
    }
    wvec lesser = wvec_select(swap, *second, *first);
    *second = wvec_select(swap, *first, *second);
    *first = lesser;
}

static void fill_block(fc_facet_block *block, fc_facet_source source, const uint32_t *kept,
                       const uint32_t *members, uint32_t count) {
    f4 rows[4][FC_DIM];
    FC_UNROLL for (uint32_t lane = 0; lane < 4; lane++) {
        block->index[lane] = kept[members[fc_minu(lane, count - 1)]];
        read_facet(rows[lane], source, block->index[lane] & ~NEEDLE_BIT);
    }
    i4 names = i4_load(block->index);
    block->lanes = ((1u << count) - 1) & ~i4_bits(names);
    i4_store(block->index, names & INT32_MAX);
    for (int lane = 0; source.names && lane < 4; lane++)
        block->index[lane] = source.names[block->index[lane]];
    wvec corners[FC_DIM];
    FC_EACH_AXIS(j) {
        f4 columns[4] = {rows[0][j], rows[1][j], rows[2][j], rows[3][j]};
        f4_transpose(columns);
        FC_EACH_AXIS(k) corners[j].at[k] = columns[k];
    }
    if (!source.is_outline) order_corners(corners, corners + 1);
#if FC_DIM == 3
    order_corners(corners + 1, corners + 2);
    order_corners(corners, corners + 1);
#endif
    FC_EACH_AXIS(j) block->corners[j] = corners[j];
}

static fc_status fill_facets(fc_parts *parts, const fc_facet_source *source, uint32_t *kept,
                             fc_bvh_scratch *groups) {
    fc_aabb *boxes = kept ? fc_alloc(source->facet_count, sizeof *boxes) : NULL;
    if (!boxes) return FC_OUT_OF_MEMORY;
    uint32_t count = keep_facets(kept, boxes, *source);
    bool built = fc_bvh_build_groups(&parts->tree, boxes, count, 4, groups);
    fc_free(boxes);
    if (count == 0) return FC_INVALID_ARGUMENT;
    if (!built) return FC_OUT_OF_MEMORY;

    parts->count = groups->group_start.count - 1;
    parts->blocks = fc_alloc(parts->count, sizeof *parts->blocks);
    if (!parts->blocks) return FC_OUT_OF_MEMORY;
    const uint32_t *start = groups->group_start.items;
    for (uint32_t i = 0; i < parts->count; i++) {
        fill_block(parts->blocks + i, *source, kept, groups->order.items + start[i],
                   start[i + 1] - start[i]);
    }
    return FC_OK;
}

fc_status fc_facets_create(fc_shape **shape, const fc_facet_source *source, uint32_t *element) {
    if (!source->positions || source->facet_count == 0) return FC_INVALID_ARGUMENT;
    if (source->facet_count > FC_MAX_PARTS || source->vertex_count > FC_DIM * FC_MAX_PARTS) {
        return FC_LIMIT_EXCEEDED;
    }
    if (!source_is_valid(source, element)) return FC_INVALID_ARGUMENT;
    fc_shape *made = fc_parts_start(FC_FACETS);
    if (!made) return FC_OUT_OF_MEMORY;
    made->parts->is_outline = source->is_outline;
    uint32_t *kept = fc_alloc(source->facet_count, sizeof *kept);
    fc_bvh_scratch groups = {0};
    fc_status status = fill_facets(made->parts, source, kept, &groups);
    fc_free(kept);
    fc_bvh_scratch_free(&groups);
    return fc_parts_finish(shape, made, status, fc_bvh_bounds(&made->parts->tree));
}

fc_status fc_grid_start(fc_shape **shape, uint32_t rows, uint32_t columns, const float spacing[2]) {
    uint32_t least = FC_DIM - 1;
    if (rows < least || columns < least || !(spacing[0] >= FLT_MIN && spacing[1] >= FLT_MIN)) {
        return FC_INVALID_ARGUMENT;
    }
    if ((uint64_t)rows * columns > FC_MAX_PARTS / (FC_DIM - 1) ||
        fc_maxu(rows, columns) > FC_MAX_GRID_SIDE) {
        return FC_LIMIT_EXCEEDED;
    }
    *shape = fc_parts_start(FC_GRID);
    if (!*shape) return FC_OUT_OF_MEMORY;
    *(*shape)->parts =
        (fc_parts){.rows = rows, .columns = columns, .spacing = {spacing[0], spacing[1]}};
    return FC_OK;
}
