/* The world as line segments, for a debug view. */
#pragma once

#include "collide/preview.h"

/* Replaces `ends` by two points for each line. `what` has bits of FC_DRAW_SHAPES and its kin. The
 * preview must be open. */
fc_status fc_draw_world(fc_float_list *ends, uint32_t what, fc_preview *preview,
                        const fc_contacts *contacts, uint32_t max_pairs);
