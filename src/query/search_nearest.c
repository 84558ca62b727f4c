/* The body that is nearest to a point. */
#include "narrow/level/concave_distance.h"
#include "query/search.h"

typedef struct nearest_search {
    const fc_scene *scene;
    fc_body point;
    float limit;
    fc_hit hit; /* its distance is the limit until there is one */
} nearest_search;

/* The rounding of bounds far from the origin must not hide a body that ties. */
static float with_rounding(const nearest_search *s) {
    return s->hit.distance + FLT_EPSILON * (s->hit.distance + fc_length(s->point.position));
}

static float keep_nearest(void *context, uint32_t slot) {
    nearest_search *s = context;
    fc_nearest_parts near;
    /* A closer limit would change the last bits, which would then follow the index's order. */
    if (fc_find_nearest_parts(&near, s->scene->bodies + slot, &s->point, s->limit) &&
        (near.distance == s->hit.distance ? slot < s->hit.body : near.distance < s->hit.distance)) {
        fc_vec closest = near.distance > 0 ? near.point_a : s->point.position;
        fc_vec away = fc_sub(s->point.position, closest);
        if (!fc_normalize(&away)) away = FC_VEC_ZERO;
        s->hit = fc_hit_make(slot, near.part_a, near.distance, closest, away);
    }
    return with_rounding(s);
}

fc_hit fc_search_nearest(const fc_search *search, fc_vec point, float limit) {
    static const fc_shape POINT = {.type = FC_SPHERE};
    nearest_search s = {search->scene,
                        fc_body_make(&POINT, point, FC_ROT_IDENTITY, 1),
                        limit,
                        {.body = FC_NONE, .distance = limit}};
    fc_index_walk_near(&search->queries->index, search->scene, point, with_rounding(&s),
                       &search->filter, keep_nearest, &s);
    return s.hit.body == FC_NONE ? FC_MISS : s.hit;
}
