/* What lets a game look at other poses between two frames, and leave no trace. Rows are kept as
 * they were before `sync` changed them, and a body that is written back bit for bit gets its old
 * stamp back: it then keeps its manifolds, and does not wake. */
#pragma once

#include "bodies/table.h"
#include "shapes/registry.h"

/* Set in the stamp of a body whose row differs from its original. Any other change to the body
 * replaces the stamp, and so can never be taken back. No frame sees this bit. */
#define FC_PROVISIONAL ((uint64_t)1 << 63)

/* Rows are kept in aligned blocks of this many slots. */
#define FC_ORIGINAL_BLOCK 256u

typedef struct fc_original_block {
    uint32_t first;
    uint8_t role[FC_ORIGINAL_BLOCK]; /* FC_ROLE_EMPTY where there is no way back */
    uint64_t stamp[FC_ORIGINAL_BLOCK];
    uint32_t words[FC_BODY_WORDS * FC_ORIGINAL_BLOCK]; /* the columns, one after another */
} fc_original_block;

/* All zeros has none. */
typedef struct fc_originals {
    /* State: the rows, roles and stamps of the bodies that are FC_PROVISIONAL. */
    FC_LIST(fc_original_block) blocks;

    /* Cache: by slot / FC_ORIGINAL_BLOCK, one more than an index of `blocks`, or 0. */
    fc_index_list block_of;
    bool may_have_strays; /* see fc_originals_drop_strays */
} fc_originals;

/* Makes room for so many blocks in all, of slots below `end`. False when memory ran out. */
bool fc_originals_reserve(fc_originals *originals, uint32_t blocks, uint32_t end);

/* Keeps the rows that these are about to replace. False when memory ran out. */
bool fc_originals_keep(fc_originals *originals, const fc_scene *scene, uint32_t first,
                       uint32_t count, const fc_bodies *rows);

/* As fc_load_rows, and takes back the changes of the bodies that are again as they were kept. */
void fc_originals_load(fc_originals *originals, fc_scene *scene, const fc_registry *shapes,
                       uint32_t first, uint32_t count, const fc_bodies *rows);

/* Makes every change final. A frame starts with this. */
void fc_originals_drop(fc_originals *originals, fc_scene *scene);

/* Makes final the changes of the bodies whose shape, flags or validity are not their originals'.
 * Call it when a shape or a pair is edited, which would pass those bodies by. */
void fc_originals_drop_strays(fc_originals *originals, fc_scene *scene);

/* The block that has a body's original, or null if that is the body as it is. */
FC_INLINE const fc_original_block *fc_original_of(const fc_originals *originals,
                                                  const fc_scene *scene, uint32_t slot) {
    if (!(scene->stamp[slot] & FC_PROVISIONAL)) return NULL;
    return originals->blocks.items + originals->block_of.items[slot / FC_ORIGINAL_BLOCK] - 1;
}

/* Its rows, from its first slot on. */
fc_table fc_original_rows(const fc_original_block *block);

void fc_originals_free(fc_originals *originals);
