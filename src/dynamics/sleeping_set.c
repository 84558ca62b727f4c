#include "dynamics/sleeping_set.h"

void fc_sleeping_set_enable(fc_sleeping_set *set, bool enabled) {
    set->disabled = !enabled;
    set->wake_all |= !enabled;
}

bool fc_sleeping_set_reserve(fc_sleeping_set *set, uint32_t capacity, uint32_t slot_end) {
    if (capacity > set->capacity) {
        if (!FC_RESIZE(set->rest_time, set->capacity, capacity) ||
            !FC_RESIZE(set->drift, set->capacity, capacity) ||
            !FC_RESIZE(set->island, set->capacity, capacity))
            return false;
        set->capacity = capacity;
    }
    set->slot_end = fc_maxu(set->slot_end, slot_end);
    return FC_RESERVE(set->waking, set->slot_end + 1) && FC_RESERVE(set->parents, slot_end + 1);
}

void fc_sleeping_set_free(fc_sleeping_set *set) {
    const fc_parked *parked = &set->parked;
    FC_FREE_ALL(set->rest_time, set->drift, set->island, set->waking.items, set->parents.items,
                parked->is_parked.items, parked->watched.items, parked->tree.nodes.items,
                parked->contacts.items, parked->reported.entries.items);
}
