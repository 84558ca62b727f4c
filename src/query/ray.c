/* A ray against a body of any shape, and through the parts of those that have them. */
#include "query/ray.h"

#include "base/bvh_walk.h"
#include "shapes/level/one_way.h"

/* Float32 may have moved a corner, as seen from the ray, by this share of their coordinates. */
#define FLOAT_ERROR (8 * FLT_EPSILON)

/* Within this share of its size, a point is on a heightfield's surface but for double's rounding.
 */
#define ON_SURFACE 1e-13

/* Where the hits go when all are wanted, and not just the nearest. */
typedef struct hit_sink {
    fc_ray_visit *visit;
    void *context;
    dmat turn; /* from the shape's axes to the world's */
} hit_sink;

/* The search of one shape's parts. Lengths are the shape's own, but for `limit`. */
typedef struct part_ray {
    fc_part_search search; /* its `end` is the limit as the walk sees it, from `start` on */
    const fc_shape *shape;
    fc_sight sight;
    double scale;
    double start; /* where the float32 walk starts: close by, however far away the ray did */
    float limit;
    bool found;
    bool obeys_sides; /* the shape has one-way parts, and they count as such */
    fc_ray_hit *hit;
    const hit_sink *sink; /* may be null */
} part_ray;

FC_INLINE fc_line in_frame(const fc_line *ray, dvec position, const dmat *turn, double scale) {
    dvec origin = dmat_unapply(turn, dvec_sub(ray->origin, position));
    return (fc_line){dvec_scale(origin, 1 / scale), dmat_unapply(turn, ray->direction)};
}

/* A little farther, for the hits that tie once they are rounded. */
static void set_limit(part_ray *p, float limit) {
    p->limit = limit;
    float end = (float)(limit * (1.0 + 2 * FLT_EPSILON) / p->scale - p->start);
    p->search.end = fc_minf(p->search.end, end);
}

static bool holds(const fc_shape *shape, const fc_line *ray);

static bool faces_side(const fc_shape *shape, dvec normal) {
    return dvec_dot(normal, dvec_from(shape->one_way)) > FC_LEAST_FACING * dvec_length(normal);
}

/* Whether the ray is in the solid a moment before its hit. */
static bool comes_from_within(const fc_shape *shape, const fc_line *ray, double distance) {
    double moment = FLOAT_ERROR * fc_maxf(shape->size, FC_MIN_SIZE);
    return holds(shape, &(fc_line){fc_line_at(ray, distance - moment), ray->direction});
}

static bool stops_ray(const fc_shape *shape, const fc_line *ray, const fc_ray_hit *hit) {
    if (!fc_is_one_way(shape)) return true;
    bool may_be_within = fc_is_convex(shape) ? hit->distance == 0 : fc_has_fragments(shape);
    return faces_side(shape, hit->normal) &&
           !(may_be_within && comes_from_within(shape, ray, hit->distance));
}

static void take(part_ray *p, const fc_ray_hit *hit, uint32_t part) {
    float distance = (float)(hit->distance * p->scale);
    if (distance > p->limit || (p->found && distance == p->limit && part > p->hit->part)) return;
    if (p->sink) {
        dvec normal = dmat_apply(&p->sink->turn, hit->normal);
        p->sink->visit(p->sink->context,
                       &(fc_ray_hit){fabs(hit->distance * p->scale), normal, part});
        return;
    }
    *p->hit = (fc_ray_hit){hit->distance, hit->normal, part};
    p->found = true;
    set_limit(p, distance);
}

static void offer(part_ray *p, const fc_ray_hit *hit, uint32_t part) {
    if (!p->obeys_sides || stops_ray(p->shape, &p->sight.ray, hit)) take(p, hit, part);
}

static void try_child(part_ray *p, const fc_part *part) {
    const fc_child *child = fc_child_of(p->shape, part);
    dmat turn = dmat_from(child->rotation);
    fc_line ray = in_frame(&p->sight.ray, fc_child_position(child, part), &turn, 1);
    fc_ray_hit hit;
    if (!fc_ray_convex(&hit, &ray, child->shape)) return;
    bool has_side = p->obeys_sides && fc_is_one_way(child->shape);
    if (has_side &&
        (!stops_ray(child->shape, &ray, &hit) ||
         (child->shape->is_fragment && comes_from_within(p->shape, &p->sight.ray, hit.distance))))
        return;
    hit.normal = dmat_apply(&turn, hit.normal);
    (has_side ? take : offer)(p, &hit, part->index);
}

/* The lanes that the ray may pass through: fc_ray_facet's test, in float32 and with room for its
 * error, which is `error` in each coordinate across the ray. */
FC_INLINE uint32_t likely_facets(const fc_facet_block *block, wvec origin,
                                 const wvec across[FC_DIM - 1], float error) {
    f4 x[FC_DIM];
    FC_EACH_AXIS(i) x[i] = wvec_dot(wvec_sub(block->corners[i], origin), across[0]);
#if FC_DIM == 3
    f4 y[3], spread = f4_splat(3 * error), least = f4_splat(INFINITY), most = -least;
    FC_EACH_AXIS(i) y[i] = wvec_dot(wvec_sub(block->corners[i], origin), across[1]);
    FC_EACH_AXIS(i) {
        f4 weight = x[i] * y[(i + 1) % 3] - y[i] * x[(i + 1) % 3];
        least = f4_min(least, weight);
        most = f4_max(most, weight);
        spread += f4_abs(x[i]) + f4_abs(y[i]);
    }
    return i4_bits((least >= -error * spread) | (most <= error * spread));
#else
    return i4_bits((f4_min(x[0], x[1]) <= error) & (f4_max(x[0], x[1]) >= -error));
#endif
}

static void try_facets(part_ray *p, const fc_facet_block *block, uint32_t lanes) {
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = fc_lowest_bit(lanes);
        if (lane > 0 && block->index[lane] == block->index[lane - 1]) return; /* spare lanes */
        dvec corners[FC_DIM];
        FC_EACH_AXIS(i) corners[i] = dvec_from(wvec_lane(block->corners + i, lane));
        fc_ray_hit hit;
        if (fc_ray_facet(&hit, &p->sight, corners)) offer(p, &hit, block->index[lane]);
    }
}

static void walk_tree(part_ray *p, fc_vec origin, float error) {
    const fc_parts *parts = p->shape->parts;
    wvec across[FC_DIM - 1];
    for (int i = 0; i < FC_DIM - 1; i++) across[i] = wvec_splat(dvec_round(p->sight.across[i]));
    fc_bvh_ray_walk walk;
    fc_bvh_ray_start(&walk, &parts->tree, origin, p->search.travel, fc_fill(error));
    for (uint32_t item; fc_bvh_ray_next(&walk, p->search.end, &item);) {
        if (p->shape->type == FC_COMPOUND) {
            try_child(p, &(fc_part){.index = item});
        } else {
            const fc_facet_block *block = parts->blocks + item;
            try_facets(p, block, likely_facets(block, wvec_splat(origin), across, error));
        }
    }
}

#if FC_DIM == 3
/* Offers a hit on the ground's side, or in it, if that lies under this cell's surface. */
static void try_under_cell(part_ray *p, fc_ray_hit hit, uint32_t row, uint32_t column) {
    const fc_line *ray = &p->sight.ray;
    const fc_parts *field = p->shape->parts;
    dvec point = fc_line_at(ray, hit.distance);
    double across =
        point.at[0] / field->spacing[0] - column + point.at[2] / field->spacing[1] - row;
    fc_part part = fc_heightfield_part(field, row, column, across > 1);
    dvec corner = dvec_from(part.corners[0]);
    dvec up = dvec_cross(dvec_sub(dvec_from(part.corners[1]), corner),
                         dvec_sub(dvec_from(part.corners[2]), corner));
    double height = dvec_dot(up, dvec_sub(point, corner));
    double rounding = ON_SURFACE * p->shape->size * up.at[1];
    if (height > rounding) return;
    if (height >= -rounding && dvec_dot(up, ray->direction) < 0) hit.normal = up;
    offer(p, &hit, part.index);
}

/* The wall by which the ray comes from a hole into a cell. */
static void try_wall(part_ray *p, const fc_part *part) {
    const fc_line *ray = &p->sight.ray;
    const fc_parts *field = p->shape->parts;
    fc_vec low = fc_min(part->corners[1], part->corners[2]),
           high = fc_max(part->corners[1], part->corners[2]);
    fc_span span = FC_WHOLE_LINE;
    for (int k = 0; k < 3; k += 2) fc_span_clip(&span, ray, k, low.raw[k], high.raw[k]);
    if (!fc_span_is_ahead(&span) || span.enter < 0) return;
    fc_ray_hit hit = {span.enter, fc_side_normal(ray, span.axis), 0};
    uint32_t row = part->index / 2 / (field->columns - 1),
             column = part->index / 2 % (field->columns - 1);
    int32_t rows_back = (int32_t)hit.normal.at[2] * (field->spacing[1] < 0 ? -1 : 1);
    int32_t columns_back = (int32_t)hit.normal.at[0] * (field->spacing[0] < 0 ? -1 : 1);
    if (!fc_cell_has_ground(field, (int32_t)row + rows_back, (int32_t)column + columns_back))
        try_under_cell(p, hit, row, column);
}

static bool visit_cell(fc_part_search *search, const fc_part *part) {
    part_ray *p = (part_ray *)search;
    if (p->shape->parts->holes) try_wall(p, part);
    dvec corners[3];
    FC_EACH_AXIS(i) corners[i] = dvec_from(part->corners[i]);
    fc_ray_hit hit;
    if (fc_ray_facet(&hit, &p->sight, corners)) offer(p, &hit, part->index);
    return true;
}

/* A ray that starts under the surface, or comes in under it from the side, meets no triangle. */
static void try_ground(part_ray *p) {
    const fc_line *ray = &p->sight.ray;
    const fc_parts *field = p->shape->parts;
    const fc_aabb *bounds = &p->shape->bounds;
    fc_span span = FC_WHOLE_LINE;
    fc_span_clip(&span, ray, 0, bounds->min.x, bounds->max.x);
    fc_span_clip(&span, ray, 2, bounds->min.z, bounds->max.z);
    fc_span_clip(&span, ray, 1, bounds->min.y - FC_GROUND_DEPTH * p->shape->size, INFINITY);
    if (!fc_span_is_ahead(&span)) return;

    fc_ray_hit hit = {span.enter, fc_side_normal(ray, span.axis), 0};
    if (span.enter < 0) fc_ray_inside(&hit, ray);
    dvec point = fc_line_at(ray, hit.distance);
    uint32_t row = fc_cell_at(point.at[2], field->spacing[1], field->rows);
    uint32_t column = fc_cell_at(point.at[0], field->spacing[0], field->columns);
    if (!fc_is_hole(field, row, column)) try_under_cell(p, hit, row, column);
}
#else
static bool visit_cell(fc_part_search *search, const fc_part *part) {
    part_ray *p = (part_ray *)search;
    if (part->tile_piece) {
        try_child(p, part);
        return true;
    }
    const fc_line *ray = &p->sight.ray;
    const fc_parts *map = p->shape->parts;
    fc_span span = FC_WHOLE_LINE;
    FC_EACH_AXIS(k) fc_span_clip(&span, ray, k, part->corners[0].raw[k], part->corners[1].raw[k]);
    if (!fc_span_is_ahead(&span)) return true;

    /* A side with a solid tile against it is met only at its end: the real side is the other. */
    fc_ray_hit hit = {span.enter, fc_side_normal(ray, span.axis), 0};
    if (!p->sink &&
        fc_tile_is_solid(map, (int32_t)(part->index / map->columns) + (int32_t)hit.normal.at[1],
                         (int32_t)(part->index % map->columns) + (int32_t)hit.normal.at[0]))
        hit.normal = fc_side_normal(ray, !span.axis);
    if (span.enter < 0) fc_ray_inside(&hit, ray);
    offer(p, &hit, part->index);
    return true;
}
#endif

static bool ray_parts(fc_ray_hit *hit, const fc_line *ray, const fc_shape *shape, float scale,
                      float limit, bool obeys_sides, const hit_sink *sink) {
    part_ray p = {.search = {.travel = dvec_round(ray->direction), .visit = visit_cell},
                  .shape = shape,
                  .sight = fc_sight_along(ray),
                  .scale = scale,
                  .limit = limit,
                  .obeys_sides = obeys_sides && shape->has_one_way,
                  .hit = hit,
                  .sink = sink};
#if FC_DIM == 3
    if (shape->type == FC_HEIGHTFIELD) try_ground(&p);
#endif
    float error = FLOAT_ERROR * fc_maxf(shape->size, FC_MIN_SIZE);
    fc_span span = FC_WHOLE_LINE;
    fc_aabb bounds = fc_aabb_grown(&shape->bounds, error);
    if (shape->parts->holes) bounds.min.y -= FC_GROUND_DEPTH * shape->size;
    FC_EACH_AXIS(k) fc_span_clip(&span, ray, k, bounds.min.raw[k], bounds.max.raw[k]);
    if (!fc_span_is_ahead(&span)) return p.found;

    p.start = span.enter > 0 ? span.enter : 0;
    p.search.end = (float)(span.leave - p.start);
    set_limit(&p, p.limit);
    if (p.search.end < 0) return p.found;
    fc_vec origin = dvec_round(fc_line_at(ray, p.start));
    if (shape->type == FC_GRID) {
        p.search.box = fc_aabb_around(origin, fc_fill(error));
        fc_search_parts(shape, &p.search);
    } else {
        walk_tree(&p, origin, error);
    }
    return p.found;
}

/* Whether the ray's origin is in the shape, or on it. */
static bool holds(const fc_shape *shape, const fc_line *ray) {
    fc_ray_hit hit;
    if (!fc_is_convex(shape)) return ray_parts(&hit, ray, shape, 1, 0, false, NULL);
    return fc_ray_convex(&hit, ray, shape) && (float)hit.distance == 0;
}

bool fc_body_holds(const fc_body *body, const fc_line *ray) {
    dmat turn = dmat_from(body->rotation);
    fc_line local = in_frame(ray, dvec_from(body->position), &turn, body->scale);
    return holds(body->shape, &local);
}

bool fc_ray_body(fc_ray_hit *hit, const fc_line *ray, const fc_body *body, float limit) {
    dmat turn = dmat_from(body->rotation);
    fc_line local = in_frame(ray, dvec_from(body->position), &turn, body->scale);
    bool found =
        fc_is_convex(body->shape)
            ? fc_ray_convex(hit, &local, body->shape) && stops_ray(body->shape, &local, hit)
            : ray_parts(hit, &local, body->shape, body->scale, limit, true, NULL);
    if (!found) return false;
    hit->distance = fabs(hit->distance * body->scale); /* no negative zero */
    hit->normal = dmat_apply(&turn, hit->normal);
    return (float)hit->distance <= limit;
}

void fc_ray_each_part(const fc_line *ray, const fc_body *body, float limit, fc_ray_visit *visit,
                      void *context) {
    fc_ray_hit hit = {0};
    if (fc_is_convex(body->shape)) {
        if (fc_ray_body(&hit, ray, body, limit)) visit(context, &hit);
        return;
    }
    hit_sink sink = {visit, context, dmat_from(body->rotation)};
    fc_line local = in_frame(ray, dvec_from(body->position), &sink.turn, body->scale);
    ray_parts(&hit, &local, body->shape, body->scale, limit, true, &sink);
}
