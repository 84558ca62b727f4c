/* Corrects the contacts that the solver holds across a gap. */
#pragma once

#include "api/world.h"

/* Aims each of solver.contacts that is about to close at the place where its bodies will meet, and
 * empties those whose bodies will pass each other. The frame's manifolds stay as they are. */
void fc_correct_speculative_contacts(fc_world *world);
