/* Disjoint sets of indices. `parents` has an entry for each, and a root is its own parent. The root
 * of a set is always its lowest member, so it does not depend on the order of the unions. */
#pragma once

#include "base/base.h"

/* Halves the path on the way, which keeps later searches short. */
static inline uint32_t fc_root_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

/* Unites a member's set with a root's, and returns the new root. */
static inline uint32_t fc_unite(uint32_t *parents, uint32_t root, uint32_t member) {
    uint32_t other = fc_root_of(parents, member);
    return parents[fc_maxu(root, other)] = fc_minu(root, other);
}
