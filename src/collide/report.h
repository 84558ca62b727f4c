/* The last stage: sorted manifolds become the flat result, and its events. */
#pragma once

#include "api/world.h"

/* Makes room for a result of this size. The last result stays as it is. */
bool fc_report_reserve(fc_world *world, uint32_t manifolds, uint32_t points);

/* Writes the manifolds of frame.order to world->contacts, with no impulses, and ends the frame. */
void fc_report(fc_world *world);

void fc_report_free(fc_world *world);
