/* One convex body against a level, in stages:
 *
 *   gather.c    searches the level for the facets in the body's bounding box;
 *   nearby.c    lists those that may be in reach, and tests the body against their planes;
 *   separate.c  finds the shortest way out of a facet on its own;
 *   supports.c  picks the planes that the body rests on, deepest first;
 *   points.c    makes a manifold of each.
 *
 * A facet that lies wholly behind a chosen plane is cleared by that plane's push, so it gets no
 * normal of its own and only lends points. That alone removes most ghost contacts; ghosts.c judges
 * the normals that remain, and patch.c finds the true one where every facet's own is a ghost.
 *
 * All of it is in the view, and normals lead from the level to the body. A tile map's facets are
 * the open sides of its solid tiles. */
#pragma once

#include "narrow/level/concave.h"
#include "shapes/level/facet.h"

/* A facet whose edges are longer than this many of the view's radii is cut down to the view. */
#define FC_WIDEST_FACET 48.0f

typedef enum fc_nearby_state {
    FC_NEARBY_UNKNOWN, /* `depth` is only an upper bound */
    FC_NEARBY_FACE,    /* the way out is the facet's own normal */
    FC_NEARBY_EDGE,    /* it is another normal, which may be a ghost */
    FC_NEARBY_GHOST,
    FC_NEARBY_DONE /* out of reach, or dealt with */
} fc_nearby_state;

/* How much is known of a facet's way out. The general path supplies the rest, when it matters. */
typedef enum fc_certainty {
    FC_SOME_WAY_OUT,     /* a shorter one may exist */
    FC_SHORTEST_WAY_OUT, /* `point` is only near where the two touch */
    FC_WITNESSED         /* and `point` is where they would touch once moved apart */
} fc_certainty;

/* A facet in reach, and the way out of it alone. */
typedef struct fc_nearby {
    fc_facet facet;    /* its normal faces the body, or leads out of a solid level */
    uint32_t name;     /* the sum of its corners' names */
    uint32_t place;    /* in work->nearby: four times the group, and the lane */
    float plane_depth; /* of the body below the facet's plane */
    bool is_over_face; /* the body's lowest point there is straight over or under the facet */
    fc_nearby_state state;
    fc_certainty certainty;
    float depth;
    fc_vec normal;
    fc_vec point; /* on the facet */
} fc_nearby;

typedef struct fc_wide_facet {
    wvec corners[FC_DIM];
    wvec normal;
} fc_wide_facet;

/* Four of those, which is how they are kept. Spare lanes repeat a facet, and are FC_NEARBY_DONE. */
typedef struct fc_nearby_group {
    fc_wide_facet facets;
    i4 index;
    /* A hash of each corner's place in the level: the same in every facet that shares the corner,
     * however the level was spelled. */
    u4 corner_names[FC_DIM];
    f4 plane_depth;
    i4 is_used, is_over_face, state, certainty;
    f4 depth;
    wvec normal, point;
} fc_nearby_group;

typedef struct fc_level_pair {
    fc_concave *work;
    const fc_block_list *blocks; /* may be null */
    fc_part_filter filter;       /* facets that are not solid are not gathered */
    fc_view view;
    fc_body body; /* in the view */
    fc_mat axes;  /* the body's */
    fc_vec inner; /* a point well within the body */
    /* Within this, two of the level's planes are one, and a point is on a facet. */
    float tolerance;
    float margin;
    /* Minus the margin, and a hair less so that exact touches survive rounding. */
    float least_depth;
    /* work->nearby and work->culled hold every facet that reaches into this box. It is empty for a
     * cast. */
    fc_aabb gathered;
    bool has_rough_normals; /* those of a cast may be a degree off */
    bool is_at_rim;         /* of a heightfield, where the body may meet an outer wall */
    bool is_on_floor;       /* floor.h has dealt with the pair */
    bool is_buried; /* `inner` lies in a tile, or under a heightfield's triangle: this part */
    fc_part burying_part;
} fc_level_pair;

/* Sets up `axes`, `inner` and `tolerance` from `view` and `body`, with nothing gathered. */
void fc_level_pair_init(fc_level_pair *pair);

/* Whether the facets have solid ground behind them, and so only one side. */
FC_INLINE bool fc_level_is_solid(const fc_level_pair *pair) {
    return pair->view.shape->type == FC_GRID;
}

/* The body's lowest point along a unit normal. */
fc_vec fc_lowest_point(const fc_level_pair *pair, fc_vec normal);

FC_INLINE float fc_depth_below(const fc_level_pair *pair, fc_plane plane) {
    return plane.offset - fc_dot(plane.normal, fc_lowest_point(pair, plane.normal));
}

/* How far a facet reaches along a direction. */
FC_INLINE float fc_top_of(const fc_facet *facet, fc_vec direction) {
    float top = fc_dot(facet->corners[0], direction);
    FC_UNROLL for (int i = 1; i < FC_DIM; i++) {
        top = fc_maxf(top, fc_dot(facet->corners[i], direction));
    }
    return top;
}

FC_INLINE void fc_turn_over(fc_facet *facet) {
    fc_vec first = facet->corners[0];
    facet->corners[0] = facet->corners[1];
    facet->corners[1] = first;
    facet->normal = fc_negate(facet->normal);
}

FC_INLINE fc_part fc_part_in(const fc_facet_block *block, uint32_t lane) {
    fc_part part = {.index = block->index[lane]};
    FC_EACH_AXIS(j) part.corners[j] = wvec_lane(block->corners + j, lane);
    return part;
}

FC_INLINE f4 fc_wide_top(const fc_wide_facet *facets, wvec direction) {
    f4 top = wvec_dot(facets->corners[0], direction);
    FC_UNROLL for (int i = 1; i < FC_DIM; i++) top =
        f4_max(top, wvec_dot(facets->corners[i], direction));
    return top;
}

FC_INLINE u4 fc_names_of(const fc_nearby_group *group) {
    u4 names = group->corner_names[0];
    FC_UNROLL for (int i = 1; i < FC_DIM; i++) names += group->corner_names[i];
    return names;
}

/* One word of a vector in memory. Indexing the vector itself would load all of it first. */
#define FC_LANE(type, vector, lane) (((type *)&(vector))[lane])

FC_INLINE fc_vec fc_vec_in(const wvec *wide, uint32_t lane) {
    fc_vec v;
    FC_EACH_AXIS(k) v.raw[k] = FC_LANE(const float, wide->at[k], lane);
    return v;
}

FC_INLINE fc_facet fc_facet_in(const fc_nearby_group *group, uint32_t lane) {
    fc_facet facet = {.normal = fc_vec_in(&group->facets.normal, lane),
                      .index = FC_LANE(const uint32_t, group->index, lane)};
    FC_EACH_AXIS(j) facet.corners[j] = fc_vec_in(group->facets.corners + j, lane);
    return facet;
}

FC_INLINE void fc_read_nearby(fc_nearby *nearby, const fc_concave *work, uint32_t place) {
    const fc_nearby_group *group = work->nearby.items + place / 4;
    uint32_t lane = place % 4;
    nearby->facet = fc_facet_in(group, lane);
    nearby->name = 0;
    FC_EACH_AXIS(j) nearby->name += FC_LANE(const uint32_t, group->corner_names[j], lane);
    nearby->place = place;
    nearby->plane_depth = FC_LANE(const float, group->plane_depth, lane);
    nearby->is_over_face = FC_LANE(const uint32_t, group->is_over_face, lane);
    nearby->state = FC_LANE(const uint32_t, group->state, lane);
    nearby->certainty = FC_LANE(const uint32_t, group->certainty, lane);
    nearby->depth = FC_LANE(const float, group->depth, lane);
    nearby->normal = fc_vec_in(&group->normal, lane);
    nearby->point = fc_vec_in(&group->point, lane);
}

/* Stores what the general path may have changed. */
FC_INLINE void fc_write_nearby(fc_concave *work, const fc_nearby *nearby) {
    fc_nearby_group *group = work->nearby.items + nearby->place / 4;
    uint32_t lane = nearby->place % 4;
    FC_LANE(uint32_t, group->state, lane) = nearby->state;
    FC_LANE(uint32_t, group->certainty, lane) = nearby->certainty;
    FC_LANE(float, group->depth, lane) = nearby->depth;
    wvec_set_lane(&group->normal, lane, nearby->normal);
    wvec_set_lane(&group->point, lane, nearby->point);
}

#define FC_EACH_GROUP(group, work)                                                                 \
    for (fc_nearby_group * (group) = (work)->nearby.items,                                         \
                           *group##_end = (group) + (work)->nearby.count;                          \
         (group) < group##_end; (group)++)

/* A sort key's upper half: greater depths come first. */
FC_INLINE uint64_t fc_depth_key(float depth) {
    uint32_t bits = fc_bits_of_float(depth);
    return (uint64_t)(bits >> 31 ? bits : ~bits & INT32_MAX) << 32;
}

FC_INLINE uint32_t fc_mix_id(uint32_t id, uint32_t with) {
    uint32_t mixed = (id ^ with) * FC_HASH_FACTOR;
    return mixed ^ mixed >> 15;
}

/* Fills work->nearby with at most `limit` facets from the box `gathered`, and finds whether the
 * body is buried. If they are a 2D floor, it adds that manifold instead. */
fc_status fc_gather_facets(fc_level_pair *pair, uint32_t limit);

/* Visits the facets that were gathered, but culled as out of reach, and may touch a box of the
 * view. It reads only the search's `visit`. False if that stopped it. */
bool fc_visit_culled(const fc_level_pair *pair, const fc_aabb *box, fc_part_search *search);

/* Appends the pair's manifolds to work->found, in the view, with the level's parts in `part_a`. */
fc_status fc_collide_gathered(fc_level_pair *pair);
