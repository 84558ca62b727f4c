/* A body that has sunk a little into the top of a one-way box counts as on it, and yet its shortest
 * way out may be by the side. A side is never a wall, so the solver leaves such a contact out. */
#pragma once

#include "dynamics/seams.h"

void fc_drop_one_way_sides(const fc_seam_input *input);
