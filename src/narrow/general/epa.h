/* EPA (van den Bergen's expanding polytope): the shortest way out of the difference. */
#pragma once

#include "narrow/general/simplex.h"

/* Goes on from a GJK that found overlap, with its simplex and penetration. It always answers: each
 * support is a way out, and if the search cannot finish, the shortest of them is kept. */
void fc_epa(fc_penetration *found, fc_simplex *simplex, const fc_difference *difference,
            double tolerance);
