/* The outline of one kind of tile: the edges of its pieces, less what its other pieces hide. */
#include "shapes/level/tileset.h"

/* Within this share of the tile's size a corner is on the tile's side, or on another piece's edge.
 * Placing and flipping a piece rounds it by several float32 steps. */
#define SNAP 2e-6f

typedef struct outlining {
    fc_tileset *set;
    const fc_child *first, *end;
    fc_vec size;
    float snap;
} outlining;

/* 0 for a piece that is round or one-way. */
static uint32_t corner_count(const fc_child *piece) {
    if (fc_is_round(piece->shape) || piece->shape->has_one_way) return 0;
    return piece->shape->hull ? piece->shape->hull->vertex_count : 4;
}

/* Corners run anticlockwise, and wrap round. */
static fc_vec corner_of(const outlining *of, const fc_child *piece, uint32_t index) {
    index %= corner_count(piece);
    fc_vec half = piece->shape->half;
    fc_vec corner = {{index == 1 || index == 2 ? half.x : -half.x, index < 2 ? -half.y : half.y}};
    if (piece->shape->hull) corner = piece->shape->hull->vertices[index];
    corner = fc_add(piece->position, fc_rotate(piece->rotation, corner));
    FC_EACH_AXIS(k) {
        if (fabsf(corner.raw[k]) <= of->snap) corner.raw[k] = 0;
        if (fabsf(corner.raw[k] - of->size.raw[k]) <= of->snap) corner.raw[k] = of->size.raw[k];
    }
    return corner;
}

/* Finds the shares of the edge between which a solid piece hides it. False if it hides none. Of two
 * edges in one place that face the same way, one must stay. */
static bool find_hidden(double hidden[2], const outlining *of, const fc_tile_edge *edge,
                        const fc_child *piece, bool hides_double) {
    dvec from = dvec_from(edge->ends[0]), along = dvec_sub(dvec_from(edge->ends[1]), from);
    hidden[0] = 0;
    hidden[1] = 1;
    for (uint32_t i = 0; i < corner_count(piece) && hidden[0] < hidden[1]; i++) {
        dvec corner = dvec_from(corner_of(of, piece, i));
        dvec side = dvec_sub(dvec_from(corner_of(of, piece, i + 1)), corner);
        if (!dvec_normalize(&side)) continue;
        double start = dvec_cross(side, dvec_sub(from, corner)),
               end = start + dvec_cross(side, along);
        if (fabs(start) <= of->snap && fabs(end) <= of->snap) {
            if (dvec_dot(side, along) > 0 && !hides_double) return false;
        } else if (start <= 0 && end <= 0) {
            return false;
        } else if (start < 0 || end < 0) {
            double crossing = start / (start - end);
            if (start < 0 && crossing > hidden[0]) hidden[0] = crossing;
            if (end < 0 && crossing < hidden[1]) hidden[1] = crossing;
        }
    }
    return (hidden[1] - hidden[0]) * dvec_length(along) > of->snap;
}

static bool add_stretch(const outlining *of, fc_tile_edge edge, double from, double to) {
    dvec start = dvec_from(edge.ends[0]), end = dvec_from(edge.ends[1]);
    if ((to - from) * dvec_length(dvec_sub(end, start)) <= of->snap) return true;
    if (from > 0) edge.ends[0] = dvec_round(dvec_lerp(start, end, from));
    if (to < 1) edge.ends[1] = dvec_round(dvec_lerp(start, end, to));
    return FC_PUSH(of->set->edges, edge);
}

/* Adds the edge, and lets each other piece cut into what is left of it. */
static bool add_open_stretches(const outlining *of, const fc_child *own, fc_tile_edge edge) {
    fc_tileset *set = of->set;
    uint32_t first = set->edges.count;
    if (!add_stretch(of, edge, 0, 1)) return false;
    for (const fc_child *piece = of->first; piece < of->end; piece++) {
        if (piece == own || corner_count(piece) < 3) continue;
        for (uint32_t i = set->edges.count; i-- > first;) {
            double hidden[2];
            edge = set->edges.items[i];
            if (!find_hidden(hidden, of, &edge, piece, piece < own)) continue;
            set->edges.items[i] = set->edges.items[--set->edges.count];
            if (!add_stretch(of, edge, 0, hidden[0]) || !add_stretch(of, edge, hidden[1], 1))
                return false;
        }
    }
    return true;
}

/* The side of the tile that an edge lies on, facing out. */
static uint32_t side_of(const fc_tile_edge *edge, fc_vec size) {
    fc_vec from = edge->ends[0], to = edge->ends[1], outward = {{to.y - from.y, from.x - to.x}};
    for (uint32_t side = 0; side < FC_SIDE_NONE; side++) {
        uint32_t k = side / 2;
        float line = side & 1 ? size.raw[k] : 0;
        if (from.raw[k] == line && to.raw[k] == line && (outward.raw[k] > 0) == (side & 1))
            return side;
    }
    return FC_SIDE_NONE;
}

/* Moves the edges of one side to the front of those from `first` on, in order, and returns the end
 * of them. */
static uint32_t gather_side(const outlining *of, uint32_t first, uint32_t side) {
    fc_tile_edge *edges = of->set->edges.items;
    uint32_t end = first, k = !(side / 2);
    for (uint32_t i = first; i < of->set->edges.count; i++) {
        fc_tile_edge edge = edges[i];
        if (side_of(&edge, of->size) != side) continue;
        edges[i] = edges[end];
        uint32_t at = end++;
        float start = fc_minf(edge.ends[0].raw[k], edge.ends[1].raw[k]);
        for (; at > first &&
               fc_minf(edges[at - 1].ends[0].raw[k], edges[at - 1].ends[1].raw[k]) > start;
             at--)
            edges[at] = edges[at - 1];
        edges[at] = edge;
    }
    return end;
}

static bool add_edges(const outlining *of, bool of_segments) {
    for (const fc_child *piece = of->first; piece < of->end; piece++) {
        uint32_t count = corner_count(piece);
        if ((count < 3) != of_segments) continue;
        for (uint32_t i = 0; i < (of_segments ? count / 2 : count); i++) {
            fc_tile_edge edge = {{corner_of(of, piece, i), corner_of(of, piece, i + 1)}};
            if (!add_open_stretches(of, piece, edge)) return false;
        }
    }
    return true;
}

bool fc_outline_tile_kind(fc_tileset *set, fc_tile_kind *kind, fc_vec tile_size) {
    if (kind->piece_count == 0) return true;
    const fc_child *first = set->pieces.items + kind->first_piece;
    outlining of = {set, first, first + kind->piece_count, tile_size,
                    SNAP * fc_maxf(tile_size.x, tile_size.y)};
    kind->first_edge[0] = set->edges.count;
    if (!add_edges(&of, false)) return false;
    for (uint32_t side = 0; side < FC_SIDE_NONE; side++)
        kind->first_edge[side + 1] = gather_side(&of, kind->first_edge[side], side);
    /* A segment has no solid behind it, so even on a side it covers nothing. */
    if (!add_edges(&of, true)) return false;
    kind->first_edge[FC_SIDE_NONE + 1] = set->edges.count;
    return true;
}
