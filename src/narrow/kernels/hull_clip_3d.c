/* From two small hulls' axis to their contact points: where two faces overlap as seen along it, or
 * where two edges cross. */
#include "narrow/kernels/hull_pair.h"
#include "narrow/kernels/lanes.h"

/* The share of the tolerance by which a point may lie outside a face, or miss the axis's depth.
 * It also keeps the corners of equal faces from turning into crossings at the whim of rounding. */
#define SLACK 0.2f

/* Slack at two sides is far more at the sharp corner between them. This many tolerances are the
 * most it may come to: under half of what the accuracy promise allows. */
#define SLACK_AT_CORNER 4.0f

/* Depths under a steeper face than about 80 degrees are too sensitive to measure by its plane. */
#define LEAST_COSINE 0.15f

#define BLOCKS (FC_SMALL_HULL_FACE_CORNERS / 4)

/* Four sides of a face. Past its last side a face goes round again. */
typedef struct wsides {
    wvec from, to;
    wvec outward; /* unit, and at right angles to the contact normal */
    f4 offset;
    u4 corner_id, edge_id;
} wsides;

typedef struct polygon {
    uint32_t count;
    f4 normal;
    float offset;
    wsides sides[BLOCKS];
} polygon;

typedef struct patch {
    f4 normal;
    float least_depth, slack;
    uint32_t count;
    fc_point points[3 * FC_SMALL_HULL_FACE_CORNERS + 1];
} patch;

/* Ids come from corners, salted by their hull. An edge's is the product of its ends' and a
 * crossing's the sum of its edges', so none depends on which face was clipped by which. */
FC_INLINE u4 corner_ids(u4 corners, uint32_t side) {
    u4 x = (2 * corners + 1 + side) * FC_HASH_FACTOR;
    return (x ^ x >> 15) | 1;
}

/* `toward` is the contact normal as it leaves this hull. */
static void place_face(polygon *face, const fc_posed_hull *hulls, uint32_t side, uint32_t index,
                       f4 toward) {
    const fc_posed_hull *posed = hulls + side;
    const fc_small_hull *hull = posed->hull;
    const uint32_t *loop = hull->face_corners + hull->face_start[index];
    uint32_t count = face->count = hull->face_start[index + 1] - hull->face_start[index];
    face->normal = posed_normal(posed, index);
    face->offset =
        hull->planes[index].offset * posed->scale + row_dot(face->normal, posed->position);
    for (uint32_t i = 0; i < count; i += 4) {
        uint32_t corners[5];
        f4 rows[5];
        FC_UNROLL for (uint32_t k = 0; k < 5; k++) {
            corners[k] = loop[i + k < count ? i + k : i + k - count];
            rows[k] = posed_point(posed, hull->corners + corners[k]);
        }
        wsides *sides = face->sides + i / 4;
        sides->from = wvec_gather(rows, rows + 1, rows + 2, rows + 3);
        sides->to = wvec_gather(rows + 1, rows + 2, rows + 3, rows + 4);
        wvec outward = wvec_cross(wvec_sub(sides->to, sides->from), row_splat(toward));
        sides->outward = wvec_scale(outward, f4_safe_inverse(f4_sqrt(wvec_dot(outward, outward))));
        sides->offset = wvec_dot(sides->outward, sides->from);
        sides->corner_id = corner_ids((u4){corners[0], corners[1], corners[2], corners[3]}, side);
        sides->edge_id = sides->corner_id *
                         corner_ids((u4){corners[1], corners[2], corners[3], corners[4]}, side);
    }
}

/* Adds the `kept` of four points that lie on one face, each with its depth under the other face
 * along `toward`. `left` is how many of the lanes are real. */
static void add_points(patch *found, const wvec *points, u4 ids, i4 kept, uint32_t left,
                       const polygon *across, f4 toward) {
    f4 depth = (across->offset - wvec_dot(row_splat(across->normal), *points)) /
               row_dot(across->normal, toward);
    f4 rows[4];
    wvec_rows(rows, wvec_add_scaled(*points, row_splat(toward), 0.5f * depth), depth, (i4)ids);
    uint32_t lanes =
        i4_bits(kept & (depth >= found->least_depth) & ((i4){0, 1, 2, 3} < (int32_t)left));
    uint32_t count = found->count;
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        f4_store(found->points + count, rows[lane]);
        found->points[count].id = ids[lane];
        count += lanes >> lane & 1;
    }
    found->count = count;
}

FC_INLINE f4 height_beyond_side(const polygon *face, uint32_t side, wvec points) {
    const wsides *block = face->sides + side / 4;
    return wvec_dot(wvec_splat(wvec_lane(&block->outward, side % 4)), points) -
           block->offset[side % 4];
}

/* The stretch of each incident side that lies over the reference face gives its two ends. An end
 * that is an uncut corner is left to the next side. */
static void add_incident_sides(patch *found, const polygon *incident, const polygon *reference,
                               f4 toward) {
    for (uint32_t i = 0; i < incident->count; i += 4) {
        const wsides *sides = incident->sides + i / 4;
        f4 enter = f4_splat(0), leave = f4_splat(1);
        i4 enter_id = (i4)sides->corner_id, leave_id = enter_id, kept = i4_splat(-1),
           cut = i4_splat(0);
        for (uint32_t k = 0; k < reference->count; k++) {
            f4 from = height_beyond_side(reference, k, sides->from);
            f4 to = height_beyond_side(reference, k, sides->to);
            i4 from_out = from > found->slack, to_out = to > found->slack;
            f4 at = f4_clamp(from * f4_safe_inverse(from - to), f4_splat(0), f4_splat(1));
            i4 id = (i4)((sides->edge_id + reference->sides[k / 4].edge_id[k % 4]) | 1);
            i4 later = from_out & (at > enter), sooner = to_out & (at < leave);
            enter = f4_select(later, at, enter);
            enter_id = i4_select(later, id, enter_id);
            leave = f4_select(sooner, at, leave);
            leave_id = i4_select(sooner, id, leave_id);
            kept &= ~(from_out & to_out);
            cut |= to_out;
        }
        wvec along = wvec_sub(sides->to, sides->from);
        f4 length = (leave - enter) * f4_sqrt(wvec_dot(along, along));
        wvec first = wvec_add_scaled(sides->from, along, enter);
        wvec last = wvec_add_scaled(sides->from, along, leave);
        add_points(found, &first, (u4)enter_id, kept & (length >= -found->slack),
                   incident->count - i, reference, toward);
        add_points(found, &last, (u4)leave_id, kept & cut & (length > found->slack),
                   incident->count - i, reference, toward);
    }
}

/* Those on a side of the incident face have been found as its crossings. */
static void add_reference_corners(patch *found, const polygon *reference, const polygon *incident,
                                  f4 toward) {
    for (uint32_t i = 0; i < reference->count; i += 4) {
        const wsides *sides = reference->sides + i / 4;
        i4 inside = i4_splat(-1);
        for (uint32_t k = 0; k < incident->count; k++) {
            inside &= height_beyond_side(incident, k, sides->from) < 0;
        }
        if (i4_any(inside))
            add_points(found, &sides->from, sides->corner_id, inside, reference->count - i,
                       incident, toward);
    }
}

/* Along a direction of the hull's own frame. */
static uint32_t farthest_corner(const fc_small_hull *hull, f4 direction) {
    if (!hull->blocks) return i4_bits(direction > 0) & 7;
    wchoice best = farthest_corners(hull->blocks, hull->corner_count, row_splat(direction));
    return fc_minu(wchoice_best(best).index, hull->corner_count - 1);
}

/* The edge of the farthest corner that lies flattest. The face most in line with the direction
 * would not do: on a wedge that rests on its edge, it can be the wedge's end. */
static uint32_t farthest_edge(const fc_small_hull *hull, f4 direction) {
    const uint32_t *start = hull->corner_start + farthest_corner(hull, direction);
    const uint16_t *list = hull->corner_edges + start[0];
    uint32_t count = start[1] - start[0];
    uint32_t best = list[0];
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i += 4) {
        f4 rows[4];
        FC_UNROLL for (int k = 0; k < 4; k++) {
            fc_hull_edge edge = hull->edges[list[fc_minu(i + k, count - 1)]];
            rows[k] = f4_load(hull->corners + edge.to) - f4_load(hull->corners + edge.from);
        }
        wvec along = wvec_gather(rows, rows + 1, rows + 2, rows + 3);
        f4 rise = wvec_dot(along, row_splat(direction)),
           sine2 = rise * rise / wvec_dot(along, along);
        best = f4_least(sine2)[0] < least ? list[i + f4_least_lane(sine2)] : best;
        least = fc_minf(least, f4_least(sine2)[0]);
    }
    return best;
}

typedef struct facing {
    uint32_t face;
    float cosine;
} facing;

FC_INLINE facing flatter_face(const fc_small_hull *hull, uint32_t edge, f4 direction) {
    uint32_t left = hull->edges[edge].left, right = hull->edges[edge].right;
    float to_left = row_dot(f4_load(hull->planes + left), direction);
    float to_right = row_dot(f4_load(hull->planes + right), direction);
    return (facing){to_left < to_right ? right : left, fc_maxf(to_left, to_right)};
}

static void clip_faces(patch *found, const fc_posed_hull *hulls, const facing faces[2],
                       uint32_t owner) {
    f4 toward = found->normal * (owner ? -1.0f : 1.0f);
    polygon reference, incident;
    place_face(&reference, hulls, owner, faces[owner].face, toward);
    place_face(&incident, hulls, !owner, faces[!owner].face, -toward);
    add_incident_sides(found, &incident, &reference, toward);
    if (faces[!owner].cosine > LEAST_COSINE)
        add_reference_corners(found, &reference, &incident, -toward);
}

FC_INLINE f4 row_cross(f4 a, f4 b) {
    f4 c = a * F4_SHUFFLE(b, b, 1, 2, 0, 3) - F4_SHUFFLE(a, a, 1, 2, 0, 3) * b;
    return F4_SHUFFLE(c, c, 1, 2, 0, 3);
}

/* False unless the edges cross, as seen along the normal. */
static bool cross_edges(fc_manifold *manifold, const fc_posed_hull *hulls, const fc_hull_axis *axis,
                        float slack) {
    f4 from[2], along[2];
    u4 ids[2];
    FC_UNROLL for (uint32_t side = 0; side < 2; side++) {
        const fc_small_hull *hull = hulls[side].hull;
        fc_hull_edge edge = hull->edges[axis->index[side]];
        from[side] = posed_point(hulls + side, hull->corners + edge.from);
        along[side] = posed_point(hulls + side, hull->corners + edge.to) - from[side];
        ids[side] = corner_ids((u4){edge.from, edge.to}, side);
    }
    /* Once A's point is found, B's is the nearest to it: edges that are almost parallel may then
     * give any pair of points along them, but one that is straight across. */
    f4 across_b = row_cross(along[1], axis->normal);
    float at = row_dot(from[1] - from[0], across_b) / row_dot(along[0], across_b);
    f4 on_a = from[0] + along[0] * fc_clampf(at, 0, 1);
    f4 moved = on_a - axis->normal * axis->overlap - from[1];
    f4 stray =
        moved - along[1] * fc_clampf(row_dot(moved, along[1]) / row_dot(along[1], along[1]), 0, 1);

    manifold->depth = axis->overlap;
    manifold->point_count = 1;
    manifold->points[0] =
        (fc_point){row_vec(on_a - axis->normal * (0.5f * axis->overlap)), axis->overlap,
                   (ids[0][0] * ids[0][1] + ids[1][0] * ids[1][1]) | 1};
    return row_dot(stray, stray) <= slack * slack;
}

/* Most patches have four points or fewer, all well apart, and need no reducing. */
static void keep_points(fc_manifold *manifold, const patch *found, float tolerance) {
    const fc_point *points = found->points;
    uint32_t last = found->count - 1;
    f4 rows[4];
    f4_gather(rows, points, points + fc_minu(1, last), points + fc_minu(2, last),
              points + fc_minu(3, last));
    f4 to_next = f4_splat(0), to_opposite = to_next;
    FC_EACH_AXIS(k) {
        to_next += f4_abs(rows[k] - F4_SHUFFLE(rows[k], rows[k], 3, 0, 1, 2));
        to_opposite += f4_abs(rows[k] - F4_SHUFFLE(rows[k], rows[k], 2, 3, 0, 1));
    }
    /* Lane i has the distances to points i - 1 and i - 2, and lane 0 that to the last. */
    uint32_t real = (2u << fc_minu(last, 3)) - 1;
    uint32_t close = (i4_bits(to_next < 2 * tolerance) & real) |
                     (i4_bits(to_opposite < 2 * tolerance) & real & 12);
    if (last > 3 || (last > 0 && close)) {
        fc_manifold_reduce(manifold, points, found->count, tolerance);
        return;
    }
    memcpy(manifold->points, points, sizeof manifold->points);
    manifold->point_count = found->count;
    manifold->depth = f4_greatest(rows[3])[0];
}

bool fc_clip_hulls(fc_manifold *manifold, const fc_posed_hull hulls[2], const fc_hull_axis *axis,
                   float margin, float tolerance) {
    manifold->normal = row_vec(axis->normal);
    facing faces[2];
    uint32_t owner = axis->owner;
    if (owner == FC_HULL_EDGES) {
        faces[0] = flatter_face(hulls[0].hull, axis->index[0], posed_unturn(hulls, axis->normal));
        faces[1] =
            flatter_face(hulls[1].hull, axis->index[1], posed_unturn(hulls + 1, -axis->normal));
        owner = faces[1].cosine > faces[0].cosine;
    } else {
        const fc_posed_hull *other = hulls + !owner;
        f4 direction = posed_unturn(other, axis->normal * (owner ? 1.0f : -1.0f));
        faces[owner] = (facing){axis->index[0], 1};
        faces[!owner] = flatter_face(other->hull, farthest_edge(other->hull, direction), direction);
    }

    patch found;
    float slack = SLACK * tolerance;
    if (faces[owner].cosine > FC_FACE_COSINE) {
        if (fc_is_sliver(hulls[0].hull, faces[0].face) ||
            fc_is_sliver(hulls[1].hull, faces[1].face))
            return false;
        found.normal = axis->normal;
        found.slack = fc_minf(slack, SLACK_AT_CORNER * tolerance * hulls[owner].hull->bluntness);
        found.least_depth = -margin - slack;
        found.count = 0;
        clip_faces(&found, hulls, faces, owner);
        if (found.count > 0) {
            keep_points(manifold, &found, tolerance);
            if (fabsf(manifold->depth - axis->overlap) <= slack) return true;
        }
    }
    return axis->owner == FC_HULL_EDGES && cross_edges(manifold, hulls, axis, slack);
}
