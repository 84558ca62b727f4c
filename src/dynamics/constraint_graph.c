/* Graph colouring. Constraints of one colour share no dynamic body, so any four of them can be
 * solved at once. Within a colour they are grouped by their number of rows, so that a ball does not
 * pay for the four points of a box in the next lane. */
#include "dynamics/constraint_graph.h"

/* Constraints with static and kinematic bodies take the last colours, and so have the last word: a
 * heavy pile then squeezes its own bodies rather than pushing them through the floor. */
FC_INLINE uint32_t choose_group(const fc_constraint *constraint, uint32_t *colors,
                                fc_solver_body *bodies, const uint32_t *index) {
    uint32_t a = index[constraint->a], b = index[constraint->b];
    bool moves_a = bodies[a].inverse_mass > 0, moves_b = bodies[b].inverse_mass > 0;
    if (constraint->row_count == 0 || !(moves_a | moves_b)) return FC_NONE;
    bodies[a].constraint_count += moves_a;
    bodies[b].constraint_count += moves_b;
    uint32_t unused = ~(colors[a] | colors[b]);
    if (unused == 0) return FC_OVERFLOW_GROUP;
    uint32_t color = moves_a && moves_b ? fc_lowest_bit(unused) : fc_bits_below(unused / 2 + 1);
    colors[a] |= (uint32_t)moves_a << color;
    colors[b] |= (uint32_t)moves_b << color;
    return color * FC_MAX_CONSTRAINT_ROWS + (FC_MAX_CONSTRAINT_ROWS - constraint->row_count);
}

/* Turns each group's count into its first lane. A colour starts a new batch, and a batch is in the
 * group of its first lane. */
static void lay_out_groups(fc_constraint_graph *graph, uint32_t groups[FC_OVERFLOW_GROUP + 1]) {
    uint32_t lanes = 0;
    for (uint32_t group = 0; group <= FC_OVERFLOW_GROUP; group++) {
        uint32_t count = groups[group] * (group == FC_OVERFLOW_GROUP ? 4 : 1);
        if (group % FC_MAX_CONSTRAINT_ROWS == 0) lanes = (lanes + 3) & ~3u;
        groups[group] = lanes;
        graph->first_batch[group] = (lanes + 3) / 4;
        lanes += count;
    }
    graph->first_batch[FC_OVERFLOW_GROUP + 1] = lanes / 4;
    graph->lanes.count = lanes;
}

static void lay_out_rows(fc_constraint_graph *graph) {
    size_t rows = 0;
    for (uint32_t group = 0, batch = 0; group <= FC_OVERFLOW_GROUP; group++) {
        for (; batch < graph->first_batch[group + 1]; batch++) {
            graph->first_row.items[batch] = (uint32_t)rows;
            rows += FC_MAX_CONSTRAINT_ROWS - group % FC_MAX_CONSTRAINT_ROWS;
        }
    }
    graph->row_count = rows;
}

bool fc_graph_form_batches(fc_constraint_graph *graph, fc_solver_bodies *bodies) {
    if (!FC_RESERVE(graph->colors, bodies->list.count)) return false;
    memset(graph->colors.items, 0, bodies->list.count * sizeof *graph->colors.items);
    fc_constraint *constraints = graph->constraints.items;
    uint32_t groups[FC_OVERFLOW_GROUP + 1] = {0}, count = graph->constraints.count;
    for (uint32_t i = 0; i < count; i++) {
        FC_ASSERT(constraints[i].row_count <= FC_MAX_CONSTRAINT_ROWS);
        uint32_t group = constraints[i].group = choose_group(
            constraints + i, graph->colors.items, bodies->list.items, bodies->index.items);
        if (group != FC_NONE) groups[group]++;
    }

    lay_out_groups(graph, groups);
    if (!FC_RESERVE(graph->lanes, graph->lanes.count + 1) ||
        !FC_RESERVE(graph->first_row, graph->lanes.count / 4))
        return false;
    lay_out_rows(graph);
    memset(graph->lanes.items, 0xff, graph->lanes.count * sizeof *graph->lanes.items);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t group = constraints[i].group;
        if (group == FC_NONE) continue;
        graph->lanes.items[groups[group]] = i;
        groups[group] += group == FC_OVERFLOW_GROUP ? 4 : 1;
    }
    return true;
}

void fc_graph_free(fc_constraint_graph *graph) {
    FC_FREE_ALL(graph->constraints.items, graph->colors.items, graph->lanes.items,
                graph->first_row.items);
}
