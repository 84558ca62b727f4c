/* The character controller. */
#pragma once

#include "query/search.h"

/* About how many walks of the index one move takes. */
#define FC_WALKS_PER_MOVE 6

/* Finds where a convex or compound body ends up; the scene is not changed, and the search must
 * leave that body out. The move must be valid. The result's hits are in queries->hits. */
fc_status fc_character_move(fc_move_result *result, const fc_search *search, const fc_body *body,
                            const fc_move *move);
