#include "bodies/shape_users.h"

bool fc_shape_users_reset(fc_shape_users *users, uint32_t capacity) {
    uint32_t *links = fc_alloc_zeroed(3 * (size_t)capacity, sizeof *links);
    if (!links) return false;
    fc_shape_users_free(users);
    *users = (fc_shape_users){capacity, links, links + 2 * (size_t)capacity};
    return true;
}

void fc_shape_users_free(fc_shape_users *users) { fc_free(users->links); }

/* Makes the link with this index lead to `next`: one more than a slot, or 0. */
static void join(fc_shape_users *users, uint32_t link, uint32_t next) {
    users->links[link] = next;
    if (next) users->linked_from[next - 1] = link + 1;
}

void fc_shape_users_remove(fc_shape_users *users, uint32_t slot) {
    uint32_t from = users->linked_from[slot];
    if (!from) return;
    FC_ASSERT(users->links[from - 1] == slot + 1);
    join(users, from - 1, users->links[slot]);
    users->linked_from[slot] = 0;
}

void fc_shape_users_set(fc_shape_users *users, uint32_t slot, uint32_t shape) {
    fc_shape_users_remove(users, slot);
    uint32_t head = users->capacity + shape % users->capacity;
    join(users, slot, users->links[head]);
    join(users, head, slot + 1);
}
