/* Separating axes and edge clipping for four pairs at once, in world axes about A's position.
 * A capsule or a circle is a box with no width, or no size, swollen by its radius. */
#include "narrow/kernels/hulls.h"
#include "narrow/kernels/lanes.h"
#include "shapes/hull/small.h"

/* The share of the tolerance by which a point may miss its edge, or its axis's depth. */
#define SLACK 0.25f

/* A's corner names a point unless it overhangs B's edge by this share of the smaller size. So ids
 * hold in a stack of equal boxes, where now one corner and now the other ends the contact. */
#define NAMING_OVERHANG 0.05f

/* Edge i runs from corner i to corner i + 1. Past its own count, a lane goes round again. */
typedef struct wpolygon {
    wvec corner[FC_SMALL_HULL_CORNERS + 1];
    wvec normal[FC_SMALL_HULL_CORNERS];
    uint32_t rows; /* 4 or 8 */
    i4 count;
    i4 name_bits; /* see corner_name */
} wpolygon;

typedef struct wedge {
    wvec end[2], normal;
    i4 name[2];
} wedge;

/* A pair's answer, before its points are moved from A's position into the world. */
typedef struct wcontact {
    wvec normal;
    wpoint points[2];
    i4 sure, has_second;
} wcontact;

FC_INLINE i4 box_name_bits(const wbody *box) {
    return ((box->half.at[0] > 0) & 2) | ((box->half.at[1] > 0) & 1);
}

FC_INLINE void place_box(wpolygon *box, const wbody *body, wvec center) {
    wmat turn = wrot_matrix(body->rotation);
    wvec x = wvec_scale(turn.column[0], body->half.at[0]);
    wvec y = wvec_scale(turn.column[1], body->half.at[1]);
    wvec right = wvec_add(center, x), left = wvec_sub(center, x);
    box->corner[0] = box->corner[4] = wvec_sub(right, y);
    box->corner[1] = wvec_add(right, y);
    box->corner[2] = wvec_add(left, y);
    box->corner[3] = wvec_sub(left, y);
    FC_EACH_AXIS(k) {
        box->normal[k] = turn.column[k];
        box->normal[k + 2] = wvec_negate(turn.column[k]);
    }
    box->rows = 4;
    box->count = i4_splat(4);
    box->name_bits = box_name_bits(body);
}

FC_INLINE void place_hull(wpolygon *polygon, const fc_body *bodies, const uint32_t slots[4],
                          wrot rotation, wvec center) {
    const fc_small_hull *hulls[4];
    f4 scale = {0};
    i4 count = {0};
    FC_UNROLL for (int lane = 0; lane < 4; lane++) {
        const fc_body *body = bodies + slots[lane];
        hulls[lane] = body->shape->hull->small;
        scale[lane] = body->scale;
        count[lane] = (int32_t)hulls[lane]->corner_count;
    }
    wmat turn = wrot_matrix(rotation);
    for (int i = 0; i <= FC_SMALL_HULL_CORNERS; i++) {
        f4 row[4];
        f4_gather(row, hulls[0]->rows + i, hulls[1]->rows + i, hulls[2]->rows + i,
                  hulls[3]->rows + i);
        polygon->corner[i] =
            wvec_add_scaled(center, wmat_apply(turn, (wvec){{row[0], row[1]}}), scale);
        if (i < FC_SMALL_HULL_CORNERS)
            polygon->normal[i] = wmat_apply(turn, (wvec){{row[2], row[3]}});
    }
    polygon->rows = FC_SMALL_HULL_CORNERS;
    polygon->count = count;
    polygon->name_bits = i4_splat(FC_SMALL_HULL_CORNERS - 1);
}

/* The least extent of the corners along a direction. */
FC_INLINE f4 lowest(const wpolygon *polygon, wvec direction) {
    f4 low[4];
    FC_UNROLL for (int i = 0; i < 4; i++) low[i] = wvec_dot(polygon->corner[i], direction);
    if (polygon->rows > 4) {
        FC_UNROLL for (int i = 0; i < 4; i++) {
            low[i] = f4_min(low[i], wvec_dot(polygon->corner[4 + i], direction));
        }
    }
    return f4_min(f4_min(low[0], low[1]), f4_min(low[2], low[3]));
}

/* The edge of `own` that `other` lies farthest beyond, and how far. */
FC_INLINE wchoice widest_gap(const wpolygon *own, const wpolygon *other) {
    wchoice best = wchoice_none();
    i4 index = i4_splat(0);
    for (uint32_t i = 0; i < own->rows; i++, index += 1) {
        wvec normal = own->normal[i];
        best = wchoice_offer(best, lowest(other, normal) - wvec_dot(own->corner[i], normal), index);
    }
    return best;
}

FC_INLINE i4 most_opposed_edge(const wpolygon *polygon, wvec normal) {
    wchoice best = wchoice_none();
    i4 index = i4_splat(0);
    normal = wvec_negate(normal);
    for (uint32_t i = 0; i < polygon->rows; i++, index += 1) {
        best = wchoice_offer(best, wvec_dot(polygon->normal[i], normal), index);
    }
    return best.index;
}

/* Each lane from a row of its own. */
FC_INLINE wvec pick(const wvec *rows, i4 index) {
    wvec picked;
    FC_EACH_AXIS(k) {
        picked.at[k] = (f4){rows[index[0]].at[k][0], rows[index[1]].at[k][1],
                            rows[index[2]].at[k][2], rows[index[3]].at[k][3]};
    }
    return picked;
}

/* The Gray code of a box's corner has one bit for each axis. Masking those of no width gives
 * corners that coincide one name. */
FC_INLINE i4 corner_name(const wpolygon *polygon, i4 index) {
    index &= index < polygon->count;
    return (index ^ index >> 1) & polygon->name_bits;
}

FC_INLINE wedge edge_of(const wpolygon *polygon, i4 index) {
    return (wedge){{pick(polygon->corner, index), pick(polygon->corner + 1, index)},
                   pick(polygon->normal, index),
                   {corner_name(polygon, index), corner_name(polygon, index + 1)}};
}

FC_INLINE wpoint select_point(i4 mask, wpoint a, wpoint b) {
    return (wpoint){wvec_select(mask, a.position, b.position), f4_select(mask, a.depth, b.depth),
                    i4_select(mask, a.id, b.id)};
}

/* The two ends of the stretch where the edges face each other, measured along `normal`. The answer
 * is sure where the deeper end reaches `gap`, which is the widest that any edge's normal shows. */
FC_INLINE void clip_edges(wcontact *found, const wpair *w, const wedge *a, const wedge *b,
                          wvec normal, f4 gap) {
    wvec tangent = wvec_perp(normal);
    f4 slack = SLACK * w->tolerance, radii = w->a.radius + w->b.radius;
    f4 overhang = NAMING_OVERHANG * f4_min(w->a.size, w->b.size);

    /* Along the tangent A's edge runs forward and B's backward. */
    f4 at_a[2], at_b[2], height_a[2], height_b[2];
    FC_UNROLL for (int k = 0; k < 2; k++) {
        at_a[k] = wvec_dot(a->end[k], tangent);
        at_b[k] = wvec_dot(b->end[!k], tangent);
        height_a[k] = wvec_dot(a->end[k], normal);
        height_b[k] = wvec_dot(b->end[!k], normal);
    }
    f4 at[2] = {f4_max(at_a[0], at_b[0]), f4_min(at_a[1], at_b[1])};
    f4 per_a = 1 / f4_max(at_a[1] - at_a[0], slack), rise_a = height_a[1] - height_a[0];
    f4 per_b = 1 / f4_max(at_b[1] - at_b[0], slack), rise_b = height_b[1] - height_b[0];
    wpoint ends[2];
    FC_UNROLL for (int k = 0; k < 2; k++) {
        f4 zero = f4_splat(0), one = f4_splat(1);
        f4 on_a =
            height_a[0] + rise_a * f4_clamp((at[k] - at_a[0]) * per_a, zero, one) + w->a.radius;
        f4 on_b =
            height_b[0] + rise_b * f4_clamp((at[k] - at_b[0]) * per_b, zero, one) - w->b.radius;
        i4 of_b = (k ? at_a[k] - at_b[k] : at_b[k] - at_a[k]) > overhang;
        ends[k] =
            (wpoint){wvec_add_scaled(wvec_scale(tangent, at[k]), normal, 0.5f * (on_a + on_b)),
                     on_a - on_b, i4_select(of_b, b->name[!k] + FC_SMALL_HULL_CORNERS, a->name[k])};
    }

    i4 swap = ends[1].depth > ends[0].depth;
    wcontact contact = {
        .normal = normal,
        .points = {select_point(swap, ends[1], ends[0]), select_point(swap, ends[0], ends[1])}};
    contact.sure =
        (at[0] <= at[1] + slack) & (f4_abs(contact.points[0].depth - (radii - gap)) <= slack);
    f4 sine_a = wvec_dot(a->normal, tangent), sine_b = wvec_dot(b->normal, tangent);
    f4 tilt_error = w->a.radius * sine_a * sine_a + w->b.radius * sine_b * sine_b;
    contact.has_second = (at[1] - at[0] > w->tolerance) & (ends[0].id != ends[1].id) &
                         (contact.points[1].depth >= -w->margin - slack) &
                         (tilt_error <= FC_MAX_STRAY * w->tolerance);
    *found = contact;
}

FC_INLINE f4 box_reach(const wbody *box, wvec direction) {
    return wvec_dot(box->half, wvec_abs(wmat_unapply(wrot_matrix(box->rotation), direction)));
}

/* Where the edges do not face each other, their nearest ends are the closest points. That is sure
 * once the gap across the line between them is as wide as the line is long. Two boxes have no
 * `polygons`. */
FC_STEP void join_corners(wcontact *contact, const wpair *w, const wpolygon *polygons,
                          const wedge *a, const wedge *b) {
    wvec forward = wvec_sub(b->end[0], a->end[0]), backward = wvec_sub(b->end[1], a->end[1]);
    i4 ahead = wvec_dot(wvec_add(forward, backward), wvec_perp(contact->normal)) > 0;
    wvec on_a = wvec_select(ahead, a->end[1], a->end[0]);
    wvec between = wvec_sub(wvec_select(ahead, b->end[1], b->end[0]), on_a);
    f4 length2 = wvec_dot(between, between), length = f4_sqrt(length2);
    wvec normal = wvec_scale(between, f4_safe_inverse(length));
    f4 gap = polygons ? lowest(polygons + 1, normal) + lowest(polygons, wvec_negate(normal))
                      : wvec_dot(w->offset, normal) - box_reach(&w->a, normal) -
                            box_reach(&w->b, normal);
    wpoint point = {wvec_add_scaled(on_a, normal, 0.5f * (length + w->a.radius - w->b.radius)),
                    w->a.radius + w->b.radius - length, i4_select(ahead, a->name[1], a->name[0])};

    contact->normal = wvec_select(contact->sure, contact->normal, normal);
    contact->points[0] = select_point(contact->sure, contact->points[0], point);
    contact->has_second &= contact->sure;
    contact->sure |= (length2 > FC_LEAST_LENGTH2) & (gap >= length - SLACK * w->tolerance);
}

/* What the separating axes found: the widest gap, its normal, and the edges that face across it. */
typedef struct waxis {
    f4 gap;
    wvec normal;
    wedge a, b;
} waxis;

FC_INLINE i4 is_near(const wpair *w, f4 gap) {
    return gap <= w->a.radius + w->b.radius + w->margin;
}

/* False if no lane is near. */
FC_STEP bool find_polygon_axis(waxis *axis, const wpair *w, const wpolygon polygons[2]) {
    const wpolygon *a = polygons, *b = polygons + 1;
    wchoice from_a = widest_gap(a, b), from_b = widest_gap(b, a);
    axis->gap = f4_max(from_a.value, from_b.value);
    if (!i4_any(is_near(w, axis->gap))) return false;

    i4 by_b = from_b.value > from_a.value;
    wvec normal = wvec_select(by_b, wvec_negate(pick(b->normal, from_b.index)),
                              pick(a->normal, from_a.index));
    axis->normal = normal;
    axis->a = edge_of(a, i4_select(by_b, most_opposed_edge(a, wvec_negate(normal)), from_a.index));
    axis->b = edge_of(b, i4_select(by_b, from_b.index, most_opposed_edge(b, normal)));
    return true;
}

/* The edge of a box that best faces a direction, named as place_box would. */
FC_INLINE void find_box_edge(wedge *edge, const wbody *box, wvec center, wvec direction) {
    wmat turn = wrot_matrix(box->rotation);
    wvec local = wmat_unapply(turn, direction);
    i4 of_y = f4_abs(local.at[1]) > f4_abs(local.at[0]);
    i4 back = f4_select(of_y, local.at[1], local.at[0]) < 0;
    wvec normal = wvec_flip(wvec_select(of_y, turn.column[1], turn.column[0]), back & INT32_MIN);
    wvec middle =
        wvec_add_scaled(center, normal, f4_select(of_y, box->half.at[1], box->half.at[0]));
    wvec run = wvec_scale(wvec_perp(normal), f4_select(of_y, box->half.at[0], box->half.at[1]));
    i4 first = (of_y & 1) ^ (back & 3), bits = box_name_bits(box);
    *edge = (wedge){{wvec_sub(middle, run), wvec_add(middle, run)},
                    normal,
                    {first & bits, (first ^ (1 - of_y)) & bits}};
}

/* Two boxes have four axes, in closed form. */
FC_STEP bool find_box_axis(waxis *axis, const wpair *w) {
    wmat turn_a = wrot_matrix(w->a.rotation), turn_b = wrot_matrix(w->b.rotation);
    wvec spread = wvec_abs(wmat_unapply(turn_a, turn_b.column[0]));
    f4 gap = f4_splat(-INFINITY);
    wvec normal = turn_a.column[0];
    FC_UNROLL for (int i = 0; i < 4; i++) {
        const wbody *own = i < 2 ? &w->a : &w->b, *other = i < 2 ? &w->b : &w->a;
        int k = i & 1;
        wvec along = i < 2 ? turn_a.column[k] : turn_b.column[k];
        f4 reach =
            own->half.at[k] + other->half.at[k] * spread.at[0] + other->half.at[!k] * spread.at[1];
        f4 across = f4_abs(wvec_dot(w->offset, along)) - reach;
        if (i > 0) normal = wvec_select(across > gap, along, normal);
        gap = f4_max(gap, across);
    }
    axis->gap = gap;
    axis->normal = wvec_flip(normal, f4_sign(wvec_dot(w->offset, normal)));
    if (!i4_any(is_near(w, gap))) return false;
    find_box_edge(&axis->a, &w->a, wvec_splat(FC_VEC_ZERO), axis->normal);
    find_box_edge(&axis->b, &w->b, w->offset, wvec_negate(axis->normal));
    return true;
}

FC_STEP void place_polygon(wpolygon *polygon, const fc_body *bodies, const wpair *w, bool of_b) {
    const fc_pair *p = w->pairs;
    const uint32_t slots[2][4] = {{p[0].a, p[1].a, p[2].a, p[3].a},
                                  {p[0].b, p[1].b, p[2].b, p[3].b}};
    const wbody *body = of_b ? &w->b : &w->a;
    wvec center = of_b ? w->offset : wvec_splat(FC_VEC_ZERO);
    if (bodies[slots[of_b][0]].shape->type == FC_HULL) {
        place_hull(polygon, bodies, slots[of_b], body->rotation, center);
    } else {
        place_box(polygon, body, center);
    }
}

FC_INLINE void collide(fc_pair_batch *batch, const wpair *w, bool has_hull) {
    wpolygon polygons[2];
    waxis axis;
    for (int k = 0; has_hull && k < 2; k++) place_polygon(polygons + k, batch->bodies, w, k);
    if (!(has_hull ? find_polygon_axis(&axis, w, polygons) : find_box_axis(&axis, w))) return;
    i4 near = is_near(w, axis.gap);
    wcontact contact;
    clip_edges(&contact, w, &axis.a, &axis.b, axis.normal, axis.gap);
    if (i4_any(near & ~contact.sure))
        join_corners(&contact, w, has_hull ? polygons : NULL, &axis.a, &axis.b);

    FC_UNROLL for (int k = 0; k < 2; k++) {
        contact.points[k].position = wvec_add(contact.points[k].position, w->a.position);
    }
    f4 depth = contact.points[0].depth;
    wpair_emit(batch, w, near & contact.sure & (depth >= -w->margin), contact.normal, depth,
               contact.points, 2, 1 - contact.has_second);
    wpair_defer(batch, w, near & ~contact.sure);
}

void fc_collide_polygons(fc_pair_batch *batch) {
    bool has_hull = batch->bodies[batch->pairs->b].shape->type == FC_HULL;
    for (uint32_t i = 0; i < batch->count; i += 4) {
        wpair w = wpair_gather(batch, batch->pairs + i, batch->count - i);
        collide(batch, &w, has_hull);
    }
}
