#include "debug/outline.h"

#include "shapes/level/piece.h"
#include "shapes/level/tileset.h"

/* A chord spans 15 degrees. */
#define HALF_TURN 12
#define CHORD_COSINE 0.96592583f
#define CHORD_SINE 0.25881905f

static void add_end(fc_pen *pen, fc_vec point) {
    const fc_body *body = pen->body;
    if (body) {
        point = fc_add(body->position, fc_rotate(body->rotation, fc_scale(point, body->scale)));
    }
    fc_vec_store(pen->ends->items + pen->ends->count, point);
    pen->ends->count += FC_DIM;
}

void fc_draw_line(fc_pen *pen, fc_vec from, fc_vec to) {
    if (!pen->out_of_memory && FC_RESERVE(*pen->ends, pen->ends->count + 2 * FC_DIM)) {
        add_end(pen, from);
        add_end(pen, to);
    } else {
        pen->out_of_memory = true;
    }
}

/* Bit k of `corner` picks the high side along axis k. */
static fc_vec box_corner(const fc_aabb *box, int corner) {
    fc_vec point;
    FC_EACH_AXIS(k) point.raw[k] = corner >> k & 1 ? box->max.raw[k] : box->min.raw[k];
    return point;
}

void fc_draw_aabb(fc_pen *pen, const fc_aabb *box) {
    for (int edge = 0; edge < FC_DIM << FC_DIM; edge++) {
        int from = edge / FC_DIM, to = from | 1 << edge % FC_DIM;
        if (to != from) fc_draw_line(pen, box_corner(box, from), box_corner(box, to));
    }
}

/* Starts at center + u, and turns toward center + v. */
static void draw_arc(fc_pen *pen, fc_vec center, fc_vec u, fc_vec v, int chords) {
    for (; chords > 0; chords--) {
        fc_vec next = fc_add_scaled(fc_scale(u, CHORD_COSINE), v, CHORD_SINE);
        fc_draw_line(pen, fc_add(center, u), fc_add(center, next));
        v = fc_add_scaled(fc_scale(v, CHORD_COSINE), u, -CHORD_SINE);
        u = next;
    }
}

/* A sphere, capsule, cylinder or cone: its profile through X (and Z), and a ring at each end. */
static void draw_round(fc_pen *pen, const fc_shape *shape) {
    float radius = shape->radius + shape->half.x; /* one of the two is zero */
    bool has_apex = shape->type == FC_CONE, has_sides = shape->type != FC_SPHERE;
    for (int half = 0; half < 2 * (FC_DIM - 1); half++) {
        float sign = half & 1 ? -1 : 1;
        fc_vec out = FC_VEC_ZERO, top = {{0, shape->half.y}}, end = fc_scale(top, sign);
        out.raw[half & 2] = sign * radius;
        if (has_sides) fc_draw_line(pen, fc_sub(out, top), has_apex ? top : fc_add(out, top));
        if (shape->radius > 0) draw_arc(pen, end, out, (fc_vec){{0, sign * radius}}, HALF_TURN);
#if FC_DIM == 3
        if (half == 1 || (half == 0 && has_sides && !has_apex)) {
            draw_arc(pen, end, out, (fc_vec){{0, 0, radius}}, 2 * HALF_TURN);
        }
#endif
    }
}

/* An ellipse through each two axes. */
static void draw_ellipsoid(fc_pen *pen, fc_vec half) {
    for (int k = 0; k < (FC_DIM == 3 ? 3 : 1); k++) {
        fc_vec u = FC_VEC_ZERO, v = FC_VEC_ZERO;
        u.raw[k] = half.raw[k];
        v.raw[(k + 1) % FC_DIM] = half.raw[(k + 1) % FC_DIM];
        draw_arc(pen, FC_VEC_ZERO, u, v, 2 * HALF_TURN);
    }
}

/* A segment is one line, and a point one of no length. */
static void draw_hull(fc_pen *pen, const fc_hull *hull) {
    const fc_vec *corners = hull->vertices;
    uint32_t count = hull->vertex_count;
    if (count < 3) {
        fc_draw_line(pen, corners[0], corners[count - 1]);
        return;
    }
    for (uint32_t v = 0; v < count; v++) {
#if FC_DIM == 3
        for (uint32_t i = hull->vertex_start[v]; i < hull->vertex_start[v + 1]; i++) {
            uint32_t other = hull->vertex_neighbors[i];
            if (other > v) fc_draw_line(pen, corners[v], corners[other]);
        }
#else
        fc_draw_line(pen, corners[v], corners[(v + 1) % count]);
#endif
    }
}

#if FC_DIM == 2
/* Only the sides between a solid tile and an empty one. */
static void draw_tiles(fc_pen *pen, const fc_parts *map) {
    for (int32_t row = 0; row <= (int32_t)map->rows; row++) {
        for (int32_t column = 0; column <= (int32_t)map->columns; column++) {
            bool solid = fc_tile_is_solid(map, row, column);
            fc_part tile = fc_tile_part(map, (uint32_t)row, (uint32_t)column);
            for (int axis = 0; axis < 2; axis++) {
                if (solid == fc_tile_is_solid(map, row - !axis, column - axis)) continue;
                fc_vec end = tile.corners[0];
                end.raw[axis] = tile.corners[1].raw[axis];
                fc_draw_line(pen, tile.corners[0], end);
            }
        }
    }
}
#endif

typedef struct part_drawing {
    fc_part_search search;
    fc_pen *pen;
    const fc_body *body;
} part_drawing;

static bool draw_part(fc_part_search *search, const fc_part *part) {
    const part_drawing *drawing = (const part_drawing *)search;
    if (drawing->body->shape->type == FC_COMPOUND) {
        fc_body child = fc_child_body(drawing->body, part->index);
        fc_draw_body(drawing->pen, &child);
    } else {
        for (int i = 0; i < (FC_DIM == 3 ? 3 : 1); i++) {
            fc_draw_line(drawing->pen, part->corners[i], part->corners[(i + 1) % FC_DIM]);
        }
    }
    return !drawing->pen->out_of_memory;
}

#if FC_DIM == 2
static bool draw_round_piece(fc_part_search *search, const fc_part *part) {
    const part_drawing *drawing = (const part_drawing *)search;
    const fc_child *piece = part->tile_piece;
    if (!piece || !fc_is_round(piece->shape)) return true;
    const fc_body *map = drawing->body;
    fc_vec offset = fc_scale(dvec_round(fc_child_position(piece, part)), map->scale);
    fc_body body =
        fc_body_make(piece->shape, fc_add(map->position, fc_rotate(map->rotation, offset)),
                     fc_rot_mul(map->rotation, piece->rotation), map->scale);
    fc_draw_body(drawing->pen, &body);
    return !drawing->pen->out_of_memory;
}

/* The outline, with no seams, and a tile map's round pieces. */
static void draw_region(fc_pen *pen, const fc_body *body) {
    const fc_shape *shape = body->shape;
    fc_body outline = *body;
    outline.shape = shape->parts->outline;
    fc_draw_body(pen, &outline);
    part_drawing drawing = {{.box = shape->bounds, .visit = draw_round_piece}, pen, body};
    if (shape->parts->tileset.has_round_pieces) fc_search_parts(shape, &drawing.search);
}
#endif

void fc_draw_body(fc_pen *pen, const fc_body *body) {
    const fc_shape *shape = body->shape;
    pen->body = body;
    if (shape->type == FC_BOX) {
        fc_draw_aabb(pen, &shape->bounds);
    } else if (shape->type == FC_HULL) {
        draw_hull(pen, shape->hull);
    } else if (shape->type == FC_ELLIPSOID) {
        draw_ellipsoid(pen, shape->half);
    } else if (fc_is_convex(shape)) {
        draw_round(pen, shape);
#if FC_DIM == 2
    } else if (fc_is_region(shape)) {
        draw_region(pen, body);
    } else if (shape->type == FC_TILEMAP) {
        draw_tiles(pen, shape->parts);
#endif
    } else {
        fc_aabb all = fc_aabb_grown(&shape->bounds, shape->size);
        part_drawing drawing = {{.box = all, .visit = draw_part}, pen, body};
        fc_search_parts(shape, &drawing.search);
    }
    pen->body = NULL;
}
