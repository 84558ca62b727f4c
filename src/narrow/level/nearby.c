#include "narrow/level/level.h"
#include "narrow/level/seams.h"

typedef struct gathering {
    fc_part_search search;
    fc_level_pair *pair;
    fc_aabb bounds; /* of the body alone */
    uint32_t limit;
    fc_status status;
} gathering;

/* Whether the face's own normal is the shortest way out, given the body's lowest point and how deep
 * that is.
 *
 * With no overlap to speak of, it is if that point is over the face. Otherwise take the line from
 * it to the inner point, and the disc of the face about where that crosses. The disc swept along
 * the line is part of the Minkowski difference, and if it holds a ball of radius `depth` then no
 * way out is shorter. */
static bool face_is_way_out(const fc_level_pair *pair, const fc_facet *face, fc_vec normal,
                            fc_vec lowest, float depth) {
    if (depth <= pair->tolerance || pair->body.shape->type == FC_SPHERE) {
        return fc_facet_inset(face, lowest) >= -pair->view.rounding;
    }
    fc_vec line = fc_sub(pair->inner, lowest);
    float rise = fc_dot(line, normal);
    if (rise < 2 * depth) return false;
    fc_vec crossing = fc_add_scaled(lowest, line, depth / rise);
    return fc_facet_inset(face, crossing) * rise >= depth * fc_length(line);
}

#if FC_DIM == 2
/* The side of a tile that the body's box is least far into. */
static fc_facet facing_side(const fc_facet *tile, const fc_aabb *bounds) {
    fc_vec low = tile->corners[0], high = tile->corners[1];
    fc_vec past_high = fc_sub(high, bounds->min), past_low = fc_sub(bounds->max, low);
    fc_vec least = fc_min(past_high, past_low);
    if (least.y <= least.x) {
        if (past_high.y <= past_low.y) return (fc_facet){{high, {{low.x, high.y}}}, {{0, 1}}, 0};
        return (fc_facet){{low, {{high.x, low.y}}}, {{0, -1}}, 0};
    }
    if (past_high.x <= past_low.x) return (fc_facet){{{{high.x, low.y}}, high}, {{1, 0}}, 0};
    return (fc_facet){{{{low.x, high.y}}, low}, {{-1, 0}}, 0};
}
#endif

/* Tries the plane of the face that is turned to the body. False if the body is clear of it. */
static bool try_face(const gathering *gather, fc_nearby *nearby) {
    const fc_level_pair *pair = gather->pair;
    fc_facet face = nearby->facet;
#if FC_DIM == 2
    if (fc_view_has_tiles(&pair->view)) face = facing_side(&nearby->facet, &gather->bounds);
#endif
    bool behind = pair->view.shape->type == FC_FACETS &&
                  fc_dot(face.normal, fc_sub(pair->inner, face.corners[0])) < 0;
    fc_vec normal = nearby->normal = behind ? fc_negate(face.normal) : face.normal;
    fc_vec lowest = fc_lowest_point(pair, normal);
    nearby->depth = fc_dot(normal, fc_sub(face.corners[0], lowest));
    if (nearby->depth < pair->least_depth) return false;
    if (!face_is_way_out(pair, &face, normal, lowest, nearby->depth)) return true;
    /* Under a steep slope a ball's centre can lie over a face that is not the nearest. */
    if (fc_view_has_ground(&pair->view) && nearby->depth > pair->body.radius &&
        pair->body.shape->type == FC_SPHERE)
        return true;
    nearby->point = fc_add_scaled(lowest, normal, nearby->depth);
    bool is_closed = fc_view_has_tiles(&pair->view) &&
                     fc_is_ghost_normal(&pair->view, &nearby->facet, &pair->body, lowest, normal);
    nearby->state = is_closed ? FC_NEARBY_GHOST : FC_NEARBY_FACE;
    return true;
}

/* Tries the ball around the body, which settles a sphere. False if the part is of no use: one
 * that the body does not touch may still lie straight above a corner that has sunk in. */
static bool try_ball(const fc_level_pair *pair, fc_nearby *nearby) {
    fc_vec closest = fc_facet_closest(&pair->view, &nearby->facet, FC_VEC_ZERO);
    float distance = fc_length(closest);
    if (distance <= pair->tolerance) return true;
    float depth = pair->body.shape->reach * pair->body.scale - distance;
    if (depth + fc_maxf(nearby->depth, 0) < pair->least_depth) return false;
    nearby->depth = fc_minf(nearby->depth, depth);
    if (depth < pair->least_depth) {
        nearby->state = FC_NEARBY_DONE;
    } else if (pair->body.shape->type == FC_SPHERE) {
        nearby->state = FC_NEARBY_EDGE;
        nearby->normal = fc_scale(closest, -1 / distance);
        nearby->point = closest;
    }
    return true;
}

static uint32_t name_of(const fc_part *part) {
    uint32_t words[FC_DIM * FC_DIM], name = 0;
    memcpy(words, part->corners, sizeof words);
    FC_UNROLL for (int i = 0; i < FC_DIM * FC_DIM; i++) name = fc_mix_id(name, words[i]);
    return name;
}

static bool gather_part(fc_part_search *search, const fc_part *part) {
    gathering *gather = (gathering *)search;
    fc_level_pair *pair = gather->pair;
    fc_concave *work = pair->work;
    fc_nearby nearby = {.facet = fc_view_facet(&pair->view, part)};
    if (!try_face(gather, &nearby)) return true;
    nearby.name = name_of(part);
    if (fc_facet_buries(&pair->view, &nearby.facet, pair->inner)) {
        pair->buried_in = fc_minu(pair->buried_in, part->index);
    }
    if (work->nearby.count >= gather->limit) {
        gather->status = FC_TOO_MANY_PAIRS;
    } else if (!FC_PUSH(work->nearby, nearby)) {
        gather->status = FC_OUT_OF_MEMORY;
    }
    return gather->status == FC_OK;
}

/* A body can be in the ground without touching its surface only if it is buried, or came in through
 * an outer wall. */
static bool surface_decides(const fc_level_pair *pair) {
#if FC_DIM == 3
    if (fc_view_has_ground(&pair->view)) {
        float reach = pair->view.radius;
        return pair->buried_in == FC_NONE && fc_within_footprint(&pair->view, fc_fill(reach)) &&
               fc_within_footprint(&pair->view, fc_fill(-reach));
    }
#endif
    (void)pair;
    return true;
}

fc_status fc_gather_nearby(fc_level_pair *pair, uint32_t limit) {
    fc_concave *work = pair->work;
    gathering gather = {{.visit = gather_part}, pair, fc_body_bounds(&pair->body, 0), limit, FC_OK};
    fc_aabb reach = fc_aabb_grown(&gather.bounds, pair->margin);
    gather.search.box = fc_view_search_box(&pair->view, &reach);
    work->nearby.count = 0;
    pair->buried_in = FC_NONE;
    if (!fc_search_parts(pair->view.shape, &gather.search)) return gather.status;
    if (!surface_decides(pair)) return FC_OK;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->nearby.count; i++) {
        fc_nearby *nearby = work->nearby.items + i;
        if (nearby->state == FC_NEARBY_UNKNOWN && !try_ball(pair, nearby)) continue;
        if (kept != i) work->nearby.items[kept] = *nearby;
        kept++;
    }
    work->nearby.count = kept;
    return FC_OK;
}
