#include "narrow/kernels/lanes.h"

void fc_load_pairs(wpair *w, wmat turns[2], const fc_pair_batch *batch, const fc_pair *pairs,
                   uint32_t left) {
    wpair_read(w, batch, pairs, left);
    turns[0] = wrot_matrix(w->a.rotation);
    turns[1] = wrot_matrix(w->b.rotation);
}
