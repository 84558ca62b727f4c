/* Quickhull in a plane: every 2D hull, and the flat ones of 3D. */
#include "shapes/hull/cloud.h"
#include "shapes/hull/turns.h"

/* Of spots equally far from an edge, those nearer its ends count for a little more, so that the
 * middle of a parallel side is never taken for a corner. Below 1/3, the best is still a corner. */
#define END_PREFERENCE 0.1

/* Each array is indexed by spot. A corner stands for the edge that starts at it. */
typedef struct polygon {
    const fc_cloud *cloud;
    fc_spot normal;
    uint32_t *next;     /* of a corner, the next corner; of any other spot, the next in its list */
    uint32_t *outside;  /* the first of the spots outside the edge */
    uint32_t *farthest; /* the one of them to add next */
    fc_turn_heap turns;
} polygon;

static fc_spot outward(const polygon *shape, uint32_t corner) {
    const fc_spot *spots = shape->cloud->spots;
    fc_spot along = fc_spot_sub(spots[shape->next[corner]], spots[corner]);
    return fc_spot_unit(fc_spot_cross(along, shape->normal));
}

/* Moves the spots of *list that lie outside an edge to that edge, and gives it a turn if one of
 * them is more than noise. */
static bool claim_spots(polygon *shape, uint32_t corner, uint32_t *list) {
    const fc_spot *spots = shape->cloud->spots;
    fc_spot normal = outward(shape, corner);
    fc_spot half = fc_spot_scale(fc_spot_sub(spots[shape->next[corner]], spots[corner]), 0.5);
    double preference = END_PREFERENCE / (4 * fc_spot_dot(half, half));
    double best_score = 0, greatest_height = 0;
    shape->outside[corner] = FC_NONE;
    while (*list != FC_NONE) {
        uint32_t spot = *list;
        fc_spot away = fc_spot_sub(fc_spot_sub(spots[spot], spots[corner]), half);
        double height = fc_spot_dot(away, normal);
        if (height <= 0) {
            list = &shape->next[spot];
            continue;
        }
        *list = shape->next[spot];
        shape->next[spot] = shape->outside[corner];
        shape->outside[corner] = spot;
        if (height > greatest_height) greatest_height = height;
        double score = height * (1 + preference * fc_spot_dot(away, away));
        if (score <= best_score) continue;
        best_score = score;
        shape->farthest[corner] = spot;
    }
    return greatest_height <= shape->cloud->noise ||
           fc_turn_push(&shape->turns, (fc_turn){(float)greatest_height, corner});
}

static bool split_edge(polygon *shape, uint32_t corner) {
    uint32_t added = shape->farthest[corner], list = shape->outside[corner], *link = &list;
    while (*link != added) link = &shape->next[*link];
    *link = shape->next[added];
    shape->next[added] = shape->next[corner];
    shape->next[corner] = added;
    return claim_spots(shape, corner, &list) && claim_spots(shape, added, &list);
}

static bool grow(polygon *shape, const fc_cloud_span *span, uint32_t limit) {
    uint32_t a = span->corner[0], b = span->count > 1 && limit > 1 ? span->corner[1] : a;
    shape->next[a] = b;
    shape->next[b] = a;
    if (span->count < 3 || limit < 3) return true;

    uint32_t list = FC_NONE;
    for (uint32_t spot = 0; spot < shape->cloud->count; spot++) {
        if (spot == a || spot == b) continue;
        shape->next[spot] = list;
        list = spot;
    }
    if (!claim_spots(shape, a, &list) || !claim_spots(shape, b, &list)) return false;
    for (uint32_t count = 2; count < limit && shape->turns.count > 0; count++) {
        if (!split_edge(shape, fc_turn_pop(&shape->turns).item)) return false;
    }
    return true;
}

static bool add_faces(fc_outline *outline, const polygon *shape) {
    const uint32_t *corners = outline->corners.items;
    uint32_t count = outline->corners.count;
    if (count < FC_DIM) return true;
    bool done = true;
#if FC_DIM == 3
    for (uint32_t side = 0; side < 2; side++) {
        done = done && FC_PUSH(outline->normals, fc_spot_scale(shape->normal, side ? -1 : 1)) &&
               FC_PUSH(outline->loop_start, side * count);
        for (uint32_t i = 0; i < count; i++) {
            done = done && FC_PUSH(outline->loops, corners[side ? count - 1 - i : i]);
        }
    }
#else
    for (uint32_t i = 0; i < count; i++) {
        done = done && FC_PUSH(outline->normals, outward(shape, corners[i]));
    }
#endif
    return done;
}

bool fc_outline_flat(fc_outline *outline, const fc_cloud *cloud, const fc_cloud_span *span,
                     uint32_t limit) {
    uint32_t *links = fc_alloc(cloud->count, 3 * sizeof *links);
    if (!links) return false;
    polygon shape = {.cloud = cloud,
                     .normal = span->normal,
                     .next = links,
                     .outside = links + cloud->count,
                     .farthest = links + 2 * cloud->count};
    bool done = grow(&shape, span, limit);
    for (uint32_t corner = span->corner[0]; done;) {
        done = FC_PUSH(outline->corners, corner);
        corner = shape.next[corner];
        if (corner == span->corner[0]) break;
    }
    done = done && add_faces(outline, &shape);
    fc_free(links);
    fc_free(shape.turns.items);
    return done;
}
