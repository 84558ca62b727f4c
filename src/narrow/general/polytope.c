#include "narrow/general/polytope.h"

#include "base/simd.h"

/* Takes the next free face, and keeps the keys infinite up to the next multiple of four. */
FC_INLINE uint32_t new_face(fc_polytope *p) {
    if (p->face_count % 4 == 0) f4_store(p->keys + p->face_count, f4_splat(INFINITY));
    return p->face_count++;
}

FC_INLINE bool set_plane(fc_polytope *p, uint32_t index) {
    fc_face *face = p->faces + index;
    dvec corner = p->vertices[face->vertex[0]].point;
    dvec edge = dvec_sub(p->vertices[face->vertex[1]].point, corner);
#if FC_DIM == 3
    dvec normal = dvec_cross(edge, dvec_sub(p->vertices[face->vertex[2]].point, corner));
#else
    dvec normal = dvec_negate(dvec_perp(edge));
#endif
    if (!dvec_normalize(&normal)) return false;
    face->normal = normal;
    face->distance = dvec_dot(normal, corner);
    p->keys[index] = (float)face->distance;
    return true;
}

bool fc_polytope_init(fc_polytope *p, const fc_simplex *simplex) {
    const fc_vertex *v = simplex->vertices;
    dvec first = dvec_sub(v[1].point, v[0].point), second = dvec_sub(v[2].point, v[0].point);
#if FC_DIM == 3
    static const uint16_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint16_t neighbors[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    bool mirrored = dvec_dot(dvec_cross(first, second), dvec_sub(v[3].point, v[0].point)) > 0;
#else
    static const uint16_t corners[3][2] = {{0, 1}, {1, 2}, {2, 0}};
    bool mirrored = dvec_cross(first, second) < 0;
#endif
    for (int i = 0; i <= FC_DIM; i++)
        fc_vertex_copy(p->vertices + i, v + (i < 2 ? i ^ mirrored : i));
    p->vertex_count = FC_DIM + 1;
    p->face_count = 0;
    for (int i = 0; i <= FC_DIM; i++) {
        uint32_t index = new_face(p);
        memcpy(p->faces[index].vertex, corners[i], sizeof corners[i]);
#if FC_DIM == 3
        memcpy(p->faces[index].neighbor, neighbors[i], sizeof neighbors[i]);
#endif
        if (!set_plane(p, index)) return false;
    }
    return true;
}

uint32_t fc_polytope_nearest(const fc_polytope *p) {
    f4 least = f4_load(p->keys);
    i4 index = {0, 1, 2, 3}, where = index;
    for (uint32_t i = 4; i < p->face_count; i += 4) {
        f4 keys = f4_load(p->keys + i);
        index += 4;
        where = i4_select(keys < least, index, where);
        least = f4_min(least, keys);
    }
    return (uint32_t)f4_least(
        f4_select(least == f4_least(least), f4_from_i4(where), f4_splat(INFINITY)))[0];
}

#if FC_DIM == 2
/* Every vertex is on the difference's outline, so a new one sees one edge alone. */
bool fc_polytope_expand(fc_polytope *p, uint32_t face) {
    uint32_t next = new_face(p);
    p->faces[next].vertex[1] = p->faces[face].vertex[1];
    p->faces[next].vertex[0] = p->faces[face].vertex[1] = (uint16_t)p->vertex_count++;
    return set_plane(p, face) && set_plane(p, next);
}
#else
/* A vertex sees few faces, unless it is added beside a whole rim of them. */
#define MAX_VISIBLE 256

/* An edge of a face, from its vertex[side] to the next. */
typedef struct edge {
    uint16_t face, side;
} edge;

typedef struct hole {
    uint16_t faces[MAX_VISIBLE];
    edge rim[MAX_VISIBLE + 2]; /* edges of the faces that stay, in order around the hole */
    uint32_t face_count, rim_count;
} hole;

FC_INLINE uint32_t next_side(uint32_t side) { return 9 >> (2 * side) & 3; }

/* The same edge, as the face across it holds it. */
FC_INLINE edge twin(const fc_face *faces, uint32_t face, uint32_t side) {
    uint16_t other = faces[face].neighbor[side], start = faces[face].vertex[next_side(side)];
    const uint16_t *corners = faces[other].vertex;
    return (edge){other, (uint16_t)((corners[1] == start) + 2 * (corners[2] == start))};
}

/* Walks outward from `first`, so that the hole is one piece whatever rounding says of far faces. */
static bool cut_hole(hole *h, fc_polytope *p, uint32_t first, dvec apex) {
    const fc_face *faces = p->faces;
    edge stack[MAX_VISIBLE + 3];
    uint32_t pending = 0;
    h->faces[0] = (uint16_t)first;
    h->face_count = 1;
    h->rim_count = 0;
    p->keys[first] = INFINITY;
    FC_UNROLL for (uint32_t side = 3; side-- > 0;) stack[pending++] = twin(faces, first, side);
    while (pending > 0) {
        edge e = stack[--pending];
        if (p->keys[e.face] == INFINITY) continue;
        if (dvec_dot(faces[e.face].normal, apex) - faces[e.face].distance <= p->rounding) {
            h->rim[h->rim_count++] = e;
            continue;
        }
        if (h->face_count == MAX_VISIBLE) return false;
        h->faces[h->face_count++] = e.face;
        p->keys[e.face] = INFINITY;
        uint32_t side = next_side(e.side);
        stack[pending++] = twin(faces, e.face, next_side(side));
        stack[pending++] = twin(faces, e.face, side);
    }
    return h->rim_count >= 3;
}

/* The faces fan out from the apex, each starting on the spoke that the one before ended on. */
FC_STEP bool set_planes(fc_polytope *p, const uint16_t *places, uint32_t count, uint32_t apex) {
    const fc_vertex *vertices = p->vertices;
    fc_face *faces = p->faces;
    float *keys = p->keys;
    dvec top = vertices[apex].point,
         spoke = dvec_sub(vertices[faces[places[0]].vertex[0]].point, top);
    bool sound = true;
    for (const uint16_t *place = places; place < places + count; place++) {
        fc_face *face = faces + *place;
        dvec next = dvec_sub(vertices[face->vertex[1]].point, top);
        dvec normal = dvec_cross(spoke, next);
        double length2 = dvec_length2(normal);
        sound &= length2 > 0;
        face->normal = normal = dvec_scale(normal, 1 / sqrt(length2));
        keys[*place] = (float)(face->distance = dvec_dot(normal, top));
        spoke = next;
    }
    return sound;
}

bool fc_polytope_expand(fc_polytope *p, uint32_t face) {
    uint16_t apex = (uint16_t)p->vertex_count++;
    hole h;
    if (!cut_hole(&h, p, face, p->vertices[apex].point)) return false;

    /* The new faces take the places of the old, and at most two more. */
    uint16_t places[MAX_VISIBLE + 2];
    uint32_t count = h.rim_count;
    for (uint32_t i = 0; i < count; i++) {
        places[i] = i < h.face_count ? h.faces[i] : (uint16_t)new_face(p);
    }
    fc_face *faces = p->faces;
    edge last = h.rim[count - 1];
    uint16_t from = faces[last.face].vertex[last.side], before = places[count - 1];
    for (uint32_t i = 0; i < count; i++) {
        edge e = h.rim[i];
        fc_face *outer = faces + e.face, *made = faces + places[i];
        if (outer->vertex[next_side(e.side)] != from) return false; /* the rim is not one loop */
        made->vertex[0] = from;
        made->vertex[1] = from = outer->vertex[e.side];
        made->vertex[2] = apex;
        made->neighbor[0] = e.face;
        made->neighbor[2] = before;
        before = outer->neighbor[e.side] = faces[before].neighbor[1] = places[i];
    }
    return set_planes(p, places, count, apex);
}
#endif
