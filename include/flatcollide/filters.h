/* What keeps bodies from meeting, beside layers and masks. Part of flatcollide.h. */
#ifndef FLATCOLLIDE_FILTERS_H
#define FLATCOLLIDE_FILTERS_H

/* As fc_filter.ignore: leave out the slots that were last given to set_ignore_list. */
#define FC_IGNORE_LIST 0xfffffffeu

#endif

/* Turns the pair of two bodies off (0) or on (1), wherever layers and masks count. A change wakes
 * both. Removing either body forgets it. */
FC_EXPORT fc_status FC_API(set_pair_enabled)(FC_API(world) * world, uint32_t a, uint32_t b,
                                             uint32_t enabled);

/* Copies the slots that FC_IGNORE_LIST stands for. They may come in any order, and may be empty. */
FC_EXPORT fc_status FC_API(set_ignore_list)(FC_API(world) * world, const uint32_t *slots,
                                            uint32_t count);
