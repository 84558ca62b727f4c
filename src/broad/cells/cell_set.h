/* Bodies dealt into cells, and the pairs within those: the half that the grid and the orthtree
 * share. A body is entered in every cell that it touches. */
#pragma once

#include "broad/method.h"
#include "broad/tree_search.h"

/* An entry is a slot and, from this bit on, a bit for each axis along which the body begins before
 * the cell does. Two bodies that overlap have just one cell where they share no such bit, the one
 * in which their overlap begins, and the pair is reported there. */
enum { FC_CARRIED_SHIFT = 24, FC_CELL_SLOT = (1 << FC_CARRIED_SHIFT) - 1 };

/* All zeros at first. */
typedef struct fc_cell_set {
    fc_index_list entries;     /* cell after cell */
    fc_index_list ends;        /* by cell: where its entries end */
    FC_LIST(uint8_t) is_aside; /* by slot; meaningful only while any_aside */
    bool any_aside;
    fc_index_list slots;
    fc_tree_search tree;
} fc_cell_set;

/* Empties the set, for slots below `slot_end`. False when memory ran out. */
bool fc_cells_clear(fc_cell_set *set, uint32_t slot_end);

/* Leaves a body to a tree, whether or not it is in any cell. */
void fc_cells_set_aside(fc_cell_set *set, uint32_t slot);

/* Gives the sink all pairs of the input, each body of which must be in its cells or set aside. The
 * bodies of an overcrowded cell are set aside too, and taken out of the cells. False if the sink
 * stopped it or memory ran out. */
bool fc_cells_find_pairs(fc_cell_set *set, const fc_broad_input *input, fc_pair_sink *sink);

void fc_cells_free(fc_cell_set *set);
