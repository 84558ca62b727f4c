/* Which edges of a hull are worth a test, from what is known of their faces. */
#include "narrow/kernels/hull_pair.h"

/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): a hull has faces, so its sets have been filled
 */

/* Lists the set bits, counted from `first`, and returns the new end. */
FC_INLINE uint16_t *list_bits(uint16_t *end, uint64_t bits, uint32_t first) {
    for (; bits; bits &= bits - 1) *end++ = (uint16_t)(first + (uint32_t)__builtin_ctzll(bits));
    return end;
}

FC_INLINE i4 edges_of_faces(const fc_small_hull *hull, uint64_t faces) {
    i4 set = i4_splat(0);
    for (; faces; faces &= faces - 1) set |= hull->edges_of_face[__builtin_ctzll(faces)];
    return set;
}

FC_INLINE uint32_t has_face(const fc_face_set *set, uint32_t face) {
    return set->words[face / 64] >> face % 64 & 1;
}

FC_INLINE uint32_t count_faces(const fc_small_hull *hull, const fc_face_set *set) {
    uint32_t count = 0;
    for (uint32_t word = 0; 64 * word < hull->face_count; word++)
        count += (uint32_t)__builtin_popcountll(set->words[word]);
    return count;
}

/* Goes round each face of the smaller set. An edge between two of them is taken with the lower. */
FC_STEP uint16_t *walk_faces(uint16_t *end, const fc_small_hull *hull, const fc_face_set *first,
                             const fc_face_set *second) {
    if (count_faces(hull, second) < count_faces(hull, first)) {
        const fc_face_set *larger = first;
        first = second;
        second = larger;
    }
    for (uint32_t word = 0; 64 * word < hull->face_count; word++) {
        for (uint64_t bits = first->words[word]; bits; bits &= bits - 1) {
            uint32_t face = 64 * word + (uint32_t)__builtin_ctzll(bits);
            for (uint32_t i = hull->face_start[face]; i < hull->face_start[face + 1]; i++) {
                const fc_hull_edge *edge = hull->edges + (*end = hull->face_edges[i]);
                uint32_t other = edge->left ^ edge->right ^ face;
                end += ((face < other) | !has_face(first, other)) &
                       (has_face(second, face) | has_face(second, other));
            }
        }
    }
    return end;
}

/* Those that have a face in each set, of one or two. */
FC_INLINE void list_edges(fc_edge_list *list, const fc_small_hull *hull, const fc_face_set *first,
                          const fc_face_set *second) {
    uint16_t *end = list->items;
    if (hull->edges_of_face) {
        i4 set = edges_of_faces(hull, first->words[0]);
        if (second) set &= edges_of_faces(hull, second->words[0]);
        uint64_t halves[2];
        memcpy(halves, &set, sizeof halves);
        end = list_bits(list_bits(end, halves[0], 0), halves[1], 64);
    } else {
        end = walk_faces(end, hull, first, second ? second : first);
    }
    list->count = (uint32_t)(end - list->items);
    if (list->count) end[0] = end[1] = end[2] = end[-1];
}

void fc_list_edges_of(fc_edge_list *list, const fc_small_hull *hull, const fc_face_set *faces) {
    list_edges(list, hull, faces, NULL);
}

/* Across an edge, a point lies at least as deep as under the shallower of its faces, over the bend
 * if negative. */
void fc_list_hopeful_edges(fc_edge_list *list, const fc_small_hull *hull,
                           const fc_face_depths *depths, float radius, float limit) {
    f4 for_corner = f4_splat(limit), for_center = for_corner - radius;
    fc_face_set by_ball, by_corner;
    uint64_t ball_word = 0, corner_word = 0;
    for (uint32_t i = (hull->face_count + 3) / 4; i-- > 0;) {
        f4 bend = hull->face_blocks[i].bend;
        add_face_block(&by_ball, &ball_word, i,
                       depths[i].ball_center < f4_max(for_center, for_center * bend));
        add_face_block(&by_corner, &corner_word, i,
                       depths[i].corner < f4_max(for_corner, for_corner * bend));
    }
    list_edges(list, hull, &by_corner, &by_ball);
}
/* NOLINTEND(clang-analyzer-core.CallAndMessage) */
