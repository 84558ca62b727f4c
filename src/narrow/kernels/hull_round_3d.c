/* A sphere or a capsule against a small hull, in the hull's frame. The core is a segment, of no
 * length for a sphere, and normals point from the hull to it. */
#include "narrow/kernels/hull_pair.h"
#include "narrow/kernels/hulls.h"
#include "narrow/kernels/lanes.h"

/* The share of the tolerance by which a point may miss its feature, or its axis's depth. */
#define SLACK 0.2f

/* The ids of the core's two ends are 0 and 1, and those of its crossings with edges follow. */
#define FIRST_EDGE_ID 2

typedef struct probe {
    const fc_small_hull *hull;
    float scale;
    f4 start, run;
    float length2, radius, margin, tolerance;
    f4 highest[FC_SMALL_HULL_FACES / 4]; /* the core's higher end above each face */
} probe;

/* The face that the whole core lies farthest above. */
FC_INLINE fc_choice widest_face_gap(probe *p) {
    wvec start = row_splat(p->start), run = row_splat(p->run);
    wchoice best = wchoice_none();
    i4 index = {0, 1, 2, 3};
    for (uint32_t i = 0; 4 * i < p->hull->face_count; i++, index += 4) {
        const fc_face_block *faces = p->hull->face_blocks + i;
        f4 first = wvec_dot(faces->normal, start) - faces->offset * p->scale;
        f4 second = first + wvec_dot(faces->normal, run);
        p->highest[i] = f4_max(first, second);
        best = wchoice_offer(best, f4_min(first, second), index);
    }
    return wchoice_best(best);
}

/* The point midway between the surfaces, under the core's point `at` of the way along it. */
static fc_point point_under(const probe *p, float at, f4 normal, float gap, uint32_t id) {
    f4 position = p->start + p->run * at - normal * (0.5f * (p->radius + gap));
    return (fc_point){row_vec(position), p->radius - gap, id};
}

/* The ends of the stretch of the core that lies over a face. False unless one is `gap` above it. */
static bool clip_to_face(fc_manifold *manifold, const probe *p, uint32_t face, float gap) {
    const fc_small_hull *hull = p->hull;
    if (fc_is_sliver(hull, face)) return false;
    f4 normal = f4_load(hull->planes + face), enter = f4_splat(0), leave = f4_splat(1);
    const uint32_t *loop = hull->face_corners + hull->face_start[face];
    uint32_t count = hull->face_start[face + 1] - hull->face_start[face];
    for (uint32_t i = 0; i < count; i += 4) {
        f4 rows[5];
        FC_UNROLL for (uint32_t k = 0; k < 5; k++) {
            rows[k] =
                f4_load(hull->corners + loop[i + k < count ? i + k : i + k - count]) * p->scale;
        }
        wvec from = wvec_gather(rows, rows + 1, rows + 2, rows + 3);
        wvec to = wvec_gather(rows + 1, rows + 2, rows + 3, rows + 4);
        wvec outward = wvec_cross(wvec_sub(to, from), row_splat(normal));
        f4 first = wvec_dot(outward, wvec_sub(row_splat(p->start), from));
        f4 second = first + wvec_dot(outward, row_splat(p->run));
        if (i4_any((first > 0) & (second > 0))) return false;
        f4 at = first / (first - second);
        enter = f4_max(enter, f4_keep(first > 0, at));
        leave = f4_min(leave, f4_select(second > 0, at, leave));
    }
    float at[2] = {f4_greatest(enter)[0], f4_least(leave)[0]}, slack = SLACK * p->tolerance;
    float height = row_dot(normal, p->start) - normal[3] * p->scale, rise = row_dot(normal, p->run);
    uint32_t low = rise < 0;
    if (!(at[0] <= at[1] && height + rise * at[low] <= gap + slack)) return false;

    manifold->normal = row_vec(normal);
    FC_UNROLL for (uint32_t k = 0; k < 2; k++) {
        manifold->points[k] =
            point_under(p, at[low ^ k], normal, height + rise * at[low ^ k], low ^ k);
    }
    float stretch = at[1] - at[0];
    manifold->point_count =
        1 + ((stretch * stretch * p->length2 > p->tolerance * p->tolerance) &
             (manifold->points[1].depth >= -p->margin - slack) &
             (p->radius * rise * rise <= FC_MAX_STRAY * p->tolerance * p->length2));
    return true;
}

/* The edges that could show a wider gap than the faces do, or hold the hull's closest point. */
FC_INLINE void list_near_edges(fc_edge_list *list, const probe *p, float gap) {
    const fc_small_hull *hull = p->hull;
    f4 least = f4_splat(gap - SLACK * p->tolerance);
    fc_face_set faces;
    uint64_t word = 0;
    for (uint32_t i = (hull->face_count + 3) / 4; i-- > 0;) {
        add_face_block(&faces, &word, i,
                       p->highest[i] >= f4_min(least, least * hull->face_blocks[i].bend));
    }
    fc_list_edges_of(list, hull, &faces);
}

/* What four edges say of the core. */
typedef struct wreading {
    wvec across;  /* unit, at right angles to both */
    f4 gap;       /* along that; NaN or minus infinity where it is no normal of the edge */
    wvec between; /* from the edge's closest point to the core's */
    f4 at;        /* where on the core that is */
} wreading;

FC_STEP wreading read_edges(const probe *p, const uint16_t *edges) {
    wedge_shape edge = gather_edge_shapes(p->hull, edges);
    wvec run = row_splat(p->run), along = wvec_scale(edge.along, f4_splat(p->scale));
    wvec offset = wvec_add_scaled(row_splat(p->start), edge.from, f4_splat(-p->scale));
    wreading r;
    f4 left = wvec_dot(edge.left, run), right = wvec_dot(edge.right, run);
    r.across = wvec_add_scaled(wvec_scale(edge.left, f4_abs(right)), edge.right, f4_abs(left));
    r.across = wvec_scale(r.across, 1 / f4_sqrt(wvec_dot(r.across, r.across)));
    r.gap =
        f4_select(f4_min(f4_max(left, right), -f4_min(left, right)) > 0.25f * SLACK * p->tolerance,
                  wvec_dot(r.across, offset), f4_splat(-INFINITY));

    /* The closest points of the lines, then each held to its segment in turn. */
    f4 zero = f4_splat(0), one = f4_splat(1), tiny = f4_splat(FC_LEAST_LENGTH2);
    f4 per_edge = 1 / f4_max(wvec_dot(along, along), tiny);
    f4 shared = wvec_dot(along, run) * per_edge, start_on_edge = wvec_dot(along, offset) * per_edge;
    wvec slant = wvec_add_scaled(run, along, -shared);
    f4 at = f4_clamp(-wvec_dot(slant, offset) / f4_max(wvec_dot(slant, slant), tiny), zero, one);
    offset = wvec_add_scaled(offset, along, -f4_clamp(start_on_edge + shared * at, zero, one));
    r.at = f4_clamp(-wvec_dot(offset, run) / fc_maxf(p->length2, FC_LEAST_LENGTH2), zero, one);
    r.between = wvec_add_scaled(offset, run, r.at);
    return r;
}

/* Whether a capsule that touches an edge lies along it or along one of its faces, and so may touch
 * at a second point. */
static bool lies_along(const probe *p, uint32_t edge, f4 normal) {
    const fc_edge_shape *shape = p->hull->edge_shapes + edge;
    float rise = row_dot(normal, p->run), cosine2 = FC_FACE_COSINE * FC_FACE_COSINE;
    if (rise * rise >= (1 - cosine2) * p->length2) return false;
    f4 along = f4_load(&shape->along) * p->scale;
    float shared = row_dot(along, p->run);
    return shared * shared >= cosine2 * p->length2 * row_dot(along, along) ||
           fc_maxf(row_dot(f4_load(&shape->left), normal),
                   row_dot(f4_load(&shape->right), normal)) > FC_FACE_COSINE;
}

static fc_verdict touch_edge(fc_manifold *manifold, const probe *p, uint32_t edge, bool crosses) {
    uint16_t index = (uint16_t)edge;
    wreading r = read_edges(p, (uint16_t[]){index, index, index, index});
    f4 between = wvec_row(&r.between, 0), normal = wvec_row(&r.across, 0);
    float gap = r.gap[0], slack = SLACK * p->tolerance;
    if (!crosses) {
        gap = sqrtf(row_dot(between, between));
        normal = between / gap;
    }
    f4 stray = between - normal * gap;
    float proven = row_dot(normal, p->start) + fc_minf(0, row_dot(normal, p->run)) -
                   f4_greatest(small_hull_reach(p->hull, row_splat(normal)))[0] * p->scale;
    if (proven > p->radius + p->margin) return FC_APART;
    if (!(gap * gap > FC_LEAST_LENGTH2 && proven >= gap - slack &&
          row_dot(stray, stray) <= slack * slack) ||
        lies_along(p, edge, normal)) {
        return FC_IN_DOUBT;
    }
    float at = r.at[0];
    manifold->normal = row_vec(normal);
    manifold->point_count = 1;
    manifold->points[0] =
        point_under(p, at, normal, gap, at > 0 && at < 1 ? FIRST_EDGE_ID + edge : at > 0);
    return FC_TOUCHING;
}

static fc_verdict collide(fc_manifold *manifold, probe *p) {
    if (fc_is_warped(p->hull, p->scale, p->tolerance)) return FC_IN_DOUBT;
    fc_choice face = widest_face_gap(p);
    if (face.value > p->radius + p->margin) return FC_APART;
    /* Outside the hull a point over a face is as close as can be, and a sphere has no other axes.
     */
    bool settled = face.value >= 0 || p->length2 == 0;
    if (settled && clip_to_face(manifold, p, face.index, face.value)) return FC_TOUCHING;

    fc_edge_list list;
    list_near_edges(&list, p, face.value);
    if (list.count == 0) return FC_IN_DOUBT;
    wchoice widest = wchoice_none(), closest = widest;
    i4 index = {0, 1, 2, 3};
    for (uint32_t i = 0; i < list.count; i += 4, index += 4) {
        wreading r = read_edges(p, list.items + i);
        widest = wchoice_offer(widest, r.gap, index);
        closest = wchoice_offer(closest, -wvec_dot(r.between, r.between), index);
    }
    fc_choice edge = wchoice_best(widest);
    bool face_wins = face.value >= edge.value - SLACK * p->tolerance;
    if (face_wins && !settled && clip_to_face(manifold, p, face.index, face.value))
        return FC_TOUCHING;
    bool crosses = fc_maxf(face.value, edge.value) <= 0;
    if (crosses && !(edge.value > face.value)) return FC_IN_DOUBT;
    return touch_edge(manifold, p, list.items[crosses ? edge.index : wchoice_best(closest).index],
                      crosses);
}

void fc_collide_round_hull(fc_pair_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w;
        wmat turns[2];
        fc_load_pairs(&w, turns, batch, batch->pairs + i, batch->count - i);
        wmat turn = turns[1];
        wvec half = wmat_unapply(turn, wvec_scale(turns[0].column[1], w.a.half.at[1]));
        wvec start = wvec_negate(wvec_add(wmat_unapply(turn, w.offset), half)),
             run = wvec_add(half, half);
        f4 length2 = wvec_dot(run, run);
        for (uint32_t lane = 0; w.live >> lane; lane++) {
            fc_pair pair = w.pairs[lane];
            const fc_body *body = batch->bodies + pair.b;
            probe p;
            p.hull = body->shape->hull->small;
            p.scale = body->scale;
            p.start = wvec_row(&start, lane);
            p.run = wvec_row(&run, lane);
            p.length2 = length2[lane];
            p.radius = w.a.radius[lane];
            p.margin = w.margin[lane];
            p.tolerance = w.tolerance[lane];
            fc_manifold *manifold = batch->manifolds;
            fc_verdict verdict = collide(manifold, &p);
            if (verdict == FC_IN_DOUBT) *batch->deferred++ = pair;
            if (verdict != FC_TOUCHING) continue;

            manifold->normal = fc_rotate(body->rotation, manifold->normal);
            manifold->depth = manifold->points[0].depth;
            for (uint32_t k = 0; k < manifold->point_count; k++) {
                fc_vec *position = &manifold->points[k].position;
                *position = fc_add(body->position, fc_rotate(body->rotation, *position));
            }
            fc_manifold_name(manifold, pair.b, pair.a);
            batch->manifolds += manifold->depth >= -p.margin;
        }
    }
}
