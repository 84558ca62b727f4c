/* The pieces should be few and thick: a sliver is soon more than half way through a chain. So the
 * triangles are flipped toward Delaunay's, and then joined wherever the result is convex (Hertel
 * and Mehlhorn, 1983), across the longest cuts first. */
#include "shapes/level/polygon.h"

#include "base/sort.h"
#include "shapes/level/scaled.h"
#include "shapes/level/triangulate.h"

/* Outlines need two or three. Past this the pieces are left as they are, which is still right. */
#define MOST_FLIPS_PER_EDGE 32u

/* A flip must gain this much in the sine of the far angles' sum, so that rounding flips nothing. */
#define LEAST_GAIN 1e-9

/* One side of an edge, with its piece on the left. */
typedef struct half_edge {
    uint32_t from;
    uint32_t next, previous; /* `next` is FC_NONE once it is gone */
    uint32_t twin;           /* FC_NONE on the outline */
    uint32_t piece;
} half_edge;

typedef struct cutting {
    const fc_vec *points;
    fc_index_list triangles;
    half_edge *edges;
    uint32_t count;
    fc_sort_list order, spare;
    fc_index_list pending; /* edges to be looked at; in the end, one of each piece */
    FC_LIST(fc_vec) corners;
    fc_index_list names;
} cutting;

static fc_vec start_of(const cutting *c, uint32_t edge) { return c->points[c->edges[edge].from]; }
static fc_vec end_of(const cutting *c, uint32_t edge) { return start_of(c, c->edges[edge].next); }

static void join(cutting *c, uint32_t edge, uint32_t next) {
    c->edges[edge].next = next;
    c->edges[next].previous = edge;
}

static bool link_triangles(cutting *c) {
    c->count = c->triangles.count;
    c->edges = fc_alloc(c->count, sizeof *c->edges);
    if (!c->edges || !FC_RESERVE(c->order, c->count)) return false;
    for (uint32_t i = 0; i < c->count; i++) {
        uint32_t first = i - i % 3, next = first + (i + 1) % 3;
        uint32_t from = c->triangles.items[i], to = c->triangles.items[next];
        c->edges[i] = (half_edge){from, next, first + (i + 2) % 3, FC_NONE, FC_NONE};
        c->order.items[c->order.count++] =
            (fc_sort_item){(uint64_t)fc_minu(from, to) << 32 | fc_maxu(from, to), i};
    }
    if (!fc_sort(&c->order, &c->spare, 64)) return false;
    for (uint32_t i = 1; i < c->count; i++) {
        uint32_t a = c->order.items[i - 1].value, b = c->order.items[i].value;
        if (c->order.items[i - 1].key != c->order.items[i].key ||
            c->edges[a].from == c->edges[b].from)
            continue;
        c->edges[a].twin = b;
        c->edges[b].twin = a;
        i++;
    }
    return true;
}

/* The cosine and the sine of the angle that faces an edge in its triangle. */
static dvec far_angle(const cutting *c, uint32_t edge) {
    dvec apex = dvec_from(start_of(c, c->edges[edge].previous));
    dvec from = dvec_sub(dvec_from(start_of(c, edge)), apex),
         to = dvec_sub(dvec_from(end_of(c, edge)), apex);
    dvec angle = {{dvec_dot(from, to), dvec_cross(from, to)}};
    dvec_normalize(&angle);
    return angle;
}

/* Whether the two far angles make more than half a turn, and the other diagonal lies inside. */
static bool should_flip(const cutting *c, uint32_t edge) {
    uint32_t twin = c->edges[edge].twin;
    if (twin == FC_NONE) return false;
    dvec a = far_angle(c, edge), b = far_angle(c, twin);
    fc_vec left = start_of(c, c->edges[edge].previous),
           right = start_of(c, c->edges[twin].previous);
    return a.at[1] * b.at[0] + a.at[0] * b.at[1] < -LEAST_GAIN &&
           fc_turn_of(left, start_of(c, edge), right) > 0 &&
           fc_turn_of(right, end_of(c, edge), left) > 0;
}

static bool flip(cutting *c, uint32_t edge) {
    const uint32_t sides[2] = {edge, c->edges[edge].twin};
    const half_edge was[2] = {c->edges[sides[0]], c->edges[sides[1]]};
    for (int i = 0; i < 2; i++) {
        c->edges[sides[i]].from = c->edges[was[!i].previous].from;
        join(c, sides[i], was[i].previous);
        join(c, was[i].previous, was[!i].next);
        join(c, was[!i].next, sides[i]);
        if (!FC_PUSH(c->pending, was[i].next) || !FC_PUSH(c->pending, was[i].previous))
            return false;
    }
    return true;
}

/* Edges are taken in a scattered order: along a curve, each would undo the flips of the last. */
static bool thicken_triangles(cutting *c) {
    uint32_t flips_left = MOST_FLIPS_PER_EDGE * c->count,
             mask = (1u << fc_bits_below(c->count)) - 1;
    for (uint32_t i = 0; i <= mask; i++) {
        uint32_t first = i * FC_HASH_FACTOR & mask;
        if (first < c->count && !FC_PUSH(c->pending, first)) return false;
        while (c->pending.count) {
            uint32_t edge = c->pending.items[--c->pending.count];
            if (!flips_left || !should_flip(c, edge)) continue;
            flips_left--;
            if (!flip(c, edge)) return false;
        }
    }
    return true;
}

/* Whether the corner at which an edge starts would be convex without it. */
static bool can_open(const cutting *c, uint32_t edge) {
    fc_vec before = start_of(c, c->edges[edge].previous), corner = start_of(c, edge);
    fc_vec after = end_of(c, c->edges[c->edges[edge].twin].next);
    double turn = fc_turn_of(before, corner, after);
    return turn > 0 || (turn == 0 && fc_dot(fc_sub(corner, before), fc_sub(after, corner)) > 0);
}

static bool join_pieces(cutting *c) {
    c->order.count = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->edges[i].twin > i) continue;
        float length = fc_length(fc_sub(end_of(c, i), start_of(c, i)));
        c->order.items[c->order.count++] = (fc_sort_item){~fc_bits_of_float(length), i};
    }
    if (!fc_sort(&c->order, &c->spare, 32)) return false;
    for (uint32_t i = 0; i < c->order.count; i++) {
        uint32_t index = c->order.items[i].value;
        half_edge *edge = c->edges + index, *twin = c->edges + edge->twin;
        if (!can_open(c, index) || !can_open(c, edge->twin)) continue;
        join(c, edge->previous, twin->next);
        join(c, twin->previous, edge->next);
        edge->next = twin->next = FC_NONE;
    }
    return true;
}

static bool number_pieces(cutting *c) {
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->edges[i].next == FC_NONE || c->edges[i].piece != FC_NONE) continue;
        for (half_edge *edge = c->edges + i; edge->piece == FC_NONE; edge = c->edges + edge->next)
            edge->piece = c->pending.count;
        if (!FC_PUSH(c->pending, i)) return false;
    }
    return true;
}

/* There is room for them. */
static void list_corners(cutting *c, uint32_t piece) {
    uint32_t first = c->pending.items[piece], edge = first;
    c->corners.count = 0;
    do {
        c->corners.items[c->corners.count++] = start_of(c, edge);
        edge = c->edges[edge].next;
    } while (edge != first);
}

/* Whether an edge of the outline only continues the one before it. */
static bool runs_on(const cutting *c, uint32_t edge) {
    uint32_t previous = c->edges[edge].previous;
    return c->edges[edge].twin == FC_NONE && c->edges[previous].twin == FC_NONE &&
           fc_turn_of(start_of(c, previous), start_of(c, edge), end_of(c, edge)) == 0;
}

static fc_status add_outline(fc_parts *polygon, cutting *c) {
    c->corners.count = 0;
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->edges[i].twin != FC_NONE || runs_on(c, i)) continue;
        uint32_t after = c->edges[i].next;
        while (runs_on(c, after)) after = c->edges[after].next;
        c->corners.items[c->corners.count++] = start_of(c, i);
        c->corners.items[c->corners.count++] = start_of(c, after);
        if (!FC_PUSH(c->names, c->edges[i].piece)) return FC_OUT_OF_MEMORY;
    }
    fc_facet_source source = {(const float *)c->corners.items,
                              c->corners.count,
                              2,
                              NULL,
                              c->names.count,
                              c->names.items,
                              true};
    fc_shape *outline = NULL;
    uint32_t element;
    FC_TRY(fc_facets_create(&outline, &source, &element));
    polygon->outline = outline;
    return fc_parts_own(polygon, outline) ? FC_OK : FC_OUT_OF_MEMORY;
}

static fc_status build(fc_shape **shape, cutting *c) {
    if (c->triangles.count == 0) return FC_INVALID_ARGUMENT;
    if (!link_triangles(c) || !thicken_triangles(c) || !join_pieces(c) || !number_pieces(c) ||
        !FC_RESERVE(c->corners, 2 * (size_t)c->count))
        return FC_OUT_OF_MEMORY;
    if (c->pending.count == 1) {
        list_corners(c, 0);
        fc_shape_def def = {.type = FC_HULL,
                            .points = (const float *)c->corners.items,
                            .point_count = c->corners.count};
        uint32_t element;
        return fc_shape_create(shape, &def, &element);
    }
    fc_shape *made = fc_compound_start(c->pending.count);
    if (!made) return FC_OUT_OF_MEMORY;
    fc_status status = add_outline(made->parts, c);
    for (uint32_t i = 0; i < c->pending.count && status == FC_OK; i++) {
        list_corners(c, i);
        status = fc_child_of_points(made->parts->children + i, made->parts, c->corners.items,
                                    c->corners.count);
    }
    return fc_compound_finish(shape, made, status);
}

fc_status fc_polygon_create(fc_shape **shape, const fc_polygon_def *def, fc_polygon_fault *fault,
                            uint32_t *element) {
    if (!def->points || !def->point_counts || def->outline_count == 0) return FC_INVALID_ARGUMENT;
    if (def->outline_count > FC_MAX_POLYGON_POINTS) return FC_LIMIT_EXCEEDED;
    uint32_t count = 0;
    for (uint32_t i = 0; i < def->outline_count; i++) {
        if (def->point_counts[i] > FC_MAX_POLYGON_POINTS - count) return FC_LIMIT_EXCEEDED;
        count += def->point_counts[i];
    }
    if (def->point_counts[0] < 3) return FC_INVALID_ARGUMENT;
    cutting c = {.points = (const fc_vec *)def->points};
    for (uint32_t i = 0; i < count; i++) {
        if (fc_vec_is_coordinate(c.points[i])) continue;
        *element = i;
        return FC_INVALID_ARGUMENT;
    }
    fc_status status = fc_triangulate(&c.triangles, def, count, fault);
    if (status == FC_OK) status = build(shape, &c);
    FC_FREE_ALL(c.triangles.items, c.edges, c.order.items, c.spare.items, c.pending.items,
                c.corners.items, c.names.items);
    return status;
}
