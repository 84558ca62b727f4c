/* Graph colouring. Constraints of one colour share no dynamic body, so any four of them can be
 * solved at once. Within a colour they are grouped by their number of rows, so that a ball does not
 * pay for the four points of a box in the next lane. */
#include "dynamics/constraint_graph.h"

#define COLORS 32u

/* The constraints for which no colour is left have a batch each. */
#define OVERFLOW_GROUP (COLORS * FC_MAX_CONSTRAINT_ROWS)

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
    if (unused == 0) return OVERFLOW_GROUP;
    uint32_t color = moves_a && moves_b ? fc_lowest_bit(unused) : fc_bits_below(unused / 2 + 1);
    colors[a] |= (uint32_t)moves_a << color;
    colors[b] |= (uint32_t)moves_b << color;
    return color * FC_MAX_CONSTRAINT_ROWS + (FC_MAX_CONSTRAINT_ROWS - constraint->row_count);
}

/* Turns each group's count into its first lane. A colour starts a new batch. */
static void lay_out_groups(fc_constraint_graph *graph, uint32_t groups[OVERFLOW_GROUP + 1]) {
    uint32_t lanes = 0;
    graph->row_count = 0;
    for (uint32_t group = 0; group <= OVERFLOW_GROUP; group++) {
        uint32_t count = groups[group] * (group == OVERFLOW_GROUP ? 4 : 1);
        if (group % FC_MAX_CONSTRAINT_ROWS == 0) lanes = (lanes + 3) & ~3u;
        groups[group] = lanes;
        size_t begun = (lanes + count + 3) / 4 - (lanes + 3) / 4;
        graph->row_count += begun * (FC_MAX_CONSTRAINT_ROWS - group % FC_MAX_CONSTRAINT_ROWS);
        lanes += count;
    }
    graph->lanes.count = lanes;
}

bool fc_graph_form_batches(fc_constraint_graph *graph, fc_solver_bodies *bodies) {
    if (!FC_RESERVE(graph->colors, bodies->list.count)) return false;
    memset(graph->colors.items, 0, bodies->list.count * sizeof *graph->colors.items);
    fc_constraint *constraints = graph->constraints.items;
    uint32_t groups[OVERFLOW_GROUP + 1] = {0}, count = graph->constraints.count;
    for (uint32_t i = 0; i < count; i++) {
        FC_ASSERT(constraints[i].row_count <= FC_MAX_CONSTRAINT_ROWS);
        uint32_t group = constraints[i].group = choose_group(
            constraints + i, graph->colors.items, bodies->list.items, bodies->index.items);
        if (group != FC_NONE) groups[group]++;
    }

    lay_out_groups(graph, groups);
    if (!FC_RESERVE(graph->lanes, graph->lanes.count + 1)) return false;
    memset(graph->lanes.items, 0xff, graph->lanes.count * sizeof *graph->lanes.items);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t group = constraints[i].group;
        if (group == FC_NONE) continue;
        graph->lanes.items[groups[group]] = i;
        groups[group] += group == OVERFLOW_GROUP ? 4 : 1;
    }
    return true;
}

void fc_graph_free(fc_constraint_graph *graph) {
    FC_FREE_ALL(graph->constraints.items, graph->colors.items, graph->lanes.items);
}
