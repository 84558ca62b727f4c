#include "narrow/level/level.h"
#include "narrow/level/seams.h"

/* A point's id is below this if it is a corner of the body, and so holds from one part to the next.
 * The reduction prefers low ids. */
#define PART_ID_BIT 0x80000000u

/* The id of a round body's lowest point, where that is no corner. */
#define LOWEST_ID 0x7fffffffu

/* The stand-in for an endless plane reaches this many of the view's radii. */
#define PLANE_RADII 4.0f

/* Below a tilted capsule's upper end, the point a radius along the normal is inside the capsule. It
 * counts while it strays from the surface by under this many seam tolerances. */
#define MAX_STRAY 16.0f

/* A heightfield's plane that is this close to upright is taken for an outer wall. */
#define WALL_SINE 0.001f

/* The body's points on or near an endless plane. */
typedef struct footprint {
    uint32_t count;
    fc_point points[FC_MAX_POINTS + 1];
} footprint;

static void add_foot(footprint *feet, const fc_level_pair *pair, fc_plane plane, fc_vec point,
                     uint32_t id) {
    float depth = plane.offset - fc_dot(plane.normal, point);
    if (depth < pair->least_depth) return;
    feet->points[feet->count++] =
        (fc_point){fc_add_scaled(point, plane.normal, depth / 2), depth, id};
}

/* A sphere, capsule or box: the corners of the core's face that is turned to the plane. A bit of
 * the id is set for each axis on whose positive side the corner lies. */
static void find_corner_feet(footprint *feet, const fc_level_pair *pair, fc_plane plane) {
    const fc_body *body = &pair->body;
    fc_vec tilt = fc_mat_apply(fc_mat_transpose(pair->axes), plane.normal);
    uint32_t varying = 0, fixed = 0;
    if (body->shape->type == FC_CAPSULE) {
        bool lies_flat = body->radius * tilt.y * tilt.y <= MAX_STRAY * pair->tolerance;
        varying = lies_flat ? 2 : 0;
        fixed = !lies_flat && tilt.y < 0 ? 2 : 0;
    } else if (body->shape->type == FC_BOX) {
        int facing = 0;
        FC_EACH_AXIS(k) if (fabsf(tilt.raw[k]) > fabsf(tilt.raw[facing])) facing = k;
        varying = ((1u << FC_DIM) - 1) ^ (1u << facing);
        fixed = (uint32_t)(tilt.raw[facing] < 0) << facing;
    }
    for (uint32_t id = 0; id < 1u << FC_DIM; id++) {
        if ((id & ~varying) != fixed) continue;
        fc_vec corner = fc_scale(plane.normal, -body->radius);
        FC_EACH_AXIS(k) {
            corner = fc_add_scaled(corner, pair->axes.col[k],
                                   id >> k & 1 ? body->half.raw[k] : -body->half.raw[k]);
        }
        add_foot(feet, pair, plane, corner, id);
    }
}

/* Any other body is clipped against a facet that is wider than it is. */
static void find_clipped_feet(footprint *feet, const fc_level_pair *pair, fc_plane plane) {
    fc_vec center = fc_scale(plane.normal, plane.offset);
    dvec tangent = dvec_perp(dvec_from(plane.normal));
    dvec_normalize(&tangent);
    fc_vec across = fc_scale(dvec_round(tangent), PLANE_RADII * pair->view.radius);
    fc_facet wide = {{fc_sub(center, across), fc_add(center, across)}, plane.normal, 0};
#if FC_DIM == 3
    fc_vec along = fc_cross(plane.normal, across);
    wide.corners[2] = fc_add(center, along);
    for (int i = 0; i < 2; i++) wide.corners[i] = fc_sub(wide.corners[i], along);
#endif
    fc_piece piece;
    fc_manifold clipped;
    float deepest = -INFINITY;
    if (fc_clip_convex(&clipped, fc_piece_flat(&piece, &wide), &pair->body, plane.normal,
                       pair->margin)) {
        deepest = clipped.depth;
        for (; feet->count < clipped.point_count; feet->count++) {
            feet->points[feet->count] = clipped.points[feet->count];
            feet->points[feet->count].id &= ~PART_ID_BIT;
        }
    }
    fc_vec lowest = fc_lowest_point(pair, plane.normal);
    if (plane.offset - fc_dot(plane.normal, lowest) > deepest + pair->tolerance) {
        add_foot(feet, pair, plane, lowest, LOWEST_ID);
    }
}

/* The points of one support, gathered in work->points. */
typedef struct collection {
    const fc_level_pair *pair;
    fc_plane plane;
    const fc_nearby *first, *end; /* the parts that may lend points */
    float depth;                  /* the greatest so far */
    uint32_t part;                /* where it is */
} collection;

static fc_status collect(collection *found, fc_point point, uint32_t part) {
    point.depth = fc_maxf(point.depth, 0 - found->pair->margin);
    if (point.depth > found->depth || (point.depth == found->depth && part < found->part)) {
        found->depth = point.depth;
        found->part = part;
    }
    return FC_PUSH(found->pair->work->points, point) ? FC_OK : FC_OUT_OF_MEMORY;
}

/* The part nearest to a point of the plane, or FC_NONE if the level does not reach there. */
static uint32_t part_at(const collection *found, fc_vec point) {
    const fc_level_pair *pair = found->pair;
    uint32_t part = FC_NONE;
    float least = pair->tolerance * pair->tolerance;
    for (const fc_nearby *nearby = found->first; nearby < found->end; nearby++) {
        fc_vec closest = fc_facet_closest(&pair->view, &nearby->facet, point);
        float distance2 = fc_length2(fc_sub(closest, point));
        if (distance2 > least || (distance2 == least && nearby->facet.index > part)) continue;
        least = distance2;
        part = nearby->facet.index;
    }
    return part;
}

/* Keeps the feet that stand on the level. If all do, they are the whole manifold. */
static fc_status collect_feet(collection *found, bool everywhere, bool *complete) {
    const fc_level_pair *pair = found->pair;
    footprint feet;
    feet.count = 0;
    if (pair->body.shape->type <= FC_BOX) {
        find_corner_feet(&feet, pair, found->plane);
    } else {
        find_clipped_feet(&feet, pair, found->plane);
    }
    *complete = true;
    for (uint32_t i = 0; i < feet.count; i++) {
        fc_point foot = feet.points[i];
        fc_vec on_plane = fc_add_scaled(foot.position, found->plane.normal, foot.depth / 2);
        uint32_t part = everywhere ? pair->buried_in : part_at(found, on_plane);
        *complete &= part != FC_NONE;
        if (part != FC_NONE) FC_TRY(collect(found, foot, part));
    }
    return FC_OK;
}

/* Clips the body against one part that lies behind the plane. */
static fc_status clip_part(collection *found, const fc_nearby *nearby, float depth) {
    const fc_level_pair *pair = found->pair;
    const fc_view *view = &pair->view;
    fc_plane plane = found->plane;
    if (fc_view_has_tiles(view) &&
        fc_is_ghost_normal(view, &nearby->facet, &pair->body, FC_VEC_ZERO, plane.normal))
        return FC_OK;
    /* Of the ground below a triangle, only what lies in an outer wall is open. */
    bool on_wall = fc_view_has_ground(view) && plane.normal.y < WALL_SINE;
    fc_piece piece;
    const fc_body *part = on_wall || fc_view_has_tiles(view)
                              ? fc_piece_of_facet(&piece, view, &nearby->facet)
                              : fc_piece_flat(&piece, &nearby->facet);
    fc_manifold clipped;
    if (!fc_clip_convex(&clipped, part, &pair->body, plane.normal, pair->margin)) return FC_OK;
    for (uint32_t k = 0; k < clipped.point_count; k++) {
        fc_point point = clipped.points[k];
        float height = fc_dot(plane.normal, point.position) + point.depth / 2;
        if (on_wall && height < plane.offset - pair->tolerance) continue;
        point.id = fc_mix_id(point.id, nearby->name) | PART_ID_BIT;
        point.depth = fc_minf(point.depth, depth);
        FC_TRY(collect(found, point, nearby->facet.index));
    }
    return FC_OK;
}

/* Where the body hangs over a rim or a gap, each part behind the plane that it can reach lends
 * points. */
static fc_status collect_clipped(collection *found) {
    const fc_level_pair *pair = found->pair;
    fc_plane plane = found->plane;
    float depth = fc_depth_below(pair, plane);
    for (const fc_nearby *nearby = found->first; nearby < found->end; nearby++) {
        float height = fc_facet_top(&pair->view, &nearby->facet, plane.normal) - plane.offset;
        if (height <= pair->tolerance && depth + height >= pair->least_depth)
            FC_TRY(clip_part(found, nearby, depth));
    }
    return FC_OK;
}

/* The reduction prefers earlier points. Those from `first` on came in the order of the search,
 * which depends on how the level was spelled; their ids do not. */
static fc_status sort_by_id(fc_concave *work, uint32_t first) {
    uint32_t count = work->points.count - first;
    if (count < 2) return FC_OK;
    if (!FC_RESERVE(work->order, count) || !FC_RESERVE(work->points, first + 2 * count))
        return FC_OUT_OF_MEMORY;
    fc_point *points = work->points.items + first, *unsorted = points + count;
    memcpy(unsorted, points, count * sizeof *points);
    for (uint32_t i = 0; i < count; i++) work->order.items[i] = (fc_sort_item){points[i].id, i};
    work->order.count = count;
    if (!fc_sort(&work->order, &work->spare, 32)) return FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < count; i++) points[i] = unsorted[work->order.items[i].value];
    return FC_OK;
}

fc_status fc_support_manifold(fc_manifold *manifold, const fc_level_pair *pair, uint32_t support) {
    fc_concave *work = pair->work;
    fc_support_kind kind = work->supports.items[support].kind;
    const fc_nearby *own = work->nearby.items + work->supports.items[support].nearby;
    collection found = {pair,   work->supports.items[support].plane, own, own + 1, -INFINITY,
                        FC_NONE};
    if (support < FC_COVERING_SUPPORTS) {
        found.first = work->nearby.items;
        found.end = found.first + work->nearby.count;
    }
    work->points.count = 0;
    bool complete;
    FC_TRY(collect_feet(&found, kind == FC_SUPPORT_BURIED, &complete));
    if (!complete && pair->body.shape->type != FC_SPHERE) {
        uint32_t feet = work->points.count;
        FC_TRY(collect_clipped(&found));
        FC_TRY(sort_by_id(work, feet));
    }

    manifold->normal = found.plane.normal;
    bool must_report = kind == FC_SUPPORT_REAL ||
                       (kind != FC_SUPPORT_OPTIONAL && own->depth > pair->tolerance - pair->margin);
    if (must_report && found.depth < own->depth - pair->tolerance) {
        /* A stand-in that loses the overlap is worse than the ghost. */
        if (kind != FC_SUPPORT_REAL) work->points.count = 0;
        manifold->normal = own->normal;
        fc_point witness = {fc_add_scaled(own->point, own->normal, -own->depth / 2), own->depth,
                            own->name | PART_ID_BIT};
        FC_TRY(collect(&found, witness, own->facet.index));
    }
    manifold->part_a = found.part;
    manifold->point_count = 0;
    if (work->points.count)
        fc_manifold_reduce(manifold, work->points.items, work->points.count, pair->tolerance);
    return FC_OK;
}
