/* The sweep, shared out among the scene's threads. */
#pragma once

#include "broad/sap/sap.h"

/* Scratch, by thread. All zeros at first. */
typedef FC_LIST(struct fc_sap_thread) fc_sap_threads;

/* Does what a successful fc_sap_find_pairs does. False, with no pair added, if the entries are too
 * few to share, if anything failed, or if a tree may be quicker: the sweep is then the caller's. */
bool fc_sap_find_pairs_shared(fc_sap_threads *each, const fc_strip_set *set, fc_pair_sink *sink);

void fc_sap_threads_free(fc_sap_threads *each);
