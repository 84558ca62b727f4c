/* The narrow phase, shared out among threads. */
#pragma once

#include "base/threads.h"
#include "narrow/narrow.h"

/* Scratch, by thread. All zeros at first. */
typedef FC_LIST(struct fc_narrow_thread) fc_narrow_threads;

/* Does what a successful fc_narrow_run does. False, with no manifold added, if the pairs are too
 * few to share or anything failed: they are then the caller's to run. */
bool fc_narrow_run_shared(fc_narrow_threads *each, const fc_threads *threads,
                          fc_narrow_scratch *scratch, const fc_narrow_input *input,
                          fc_manifold_list *manifolds);

void fc_narrow_threads_free(fc_narrow_threads *each);
