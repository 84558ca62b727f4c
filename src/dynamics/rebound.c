/* Poisson's model: the points are first stopped, and each then gives back its restitution's share
 * of the impulse that this took. Friction acts in both phases. */
#include "dynamics/rebound.h"

/* Rounds over the points end when one changes the velocity by less than this share of the speed of
 * closing. A box that lands flat takes about ten. */
#define SETTLED_SHARE 1e-4f
#define MOST_ROUNDS 32

/* One direction at one point. An impulse of 1 adds `jacobian` to the velocity. */
typedef struct row {
    fc_twist jacobian;
    float surface_speed, impulse;
} row;

typedef struct point_rows {
    row normal, tangents[FC_DIM - 1];
    float normal_mass, friction_mass, friction;
    float given_back; /* the part of the normal impulse that restitution sets */
} point_rows;

static row row_along(const fc_impact_point *point, const fc_spin_axes *axes, fc_vec direction) {
    return (row){fc_twist_of_impulse(axes, point->arm, direction),
                 fc_dot(point->velocity, direction), 0};
}

static point_rows rows_of(const fc_impact_point *point, const fc_spin_axes *axes) {
    point_rows rows = {.normal = row_along(point, axes, point->normal),
                       .friction = point->friction};
    fc_vec tangent = dvec_round(dvec_perp(dvec_from(point->normal)));
    fc_normalize(&tangent);
    rows.tangents[0] = row_along(point, axes, tangent);
    const fc_twist *first = &rows.tangents[0].jacobian;
    float response = fc_twist_dot(first, first);
#if FC_DIM == 3
    /* One mass for both directions, with which neither overshoots. */
    rows.tangents[1] = row_along(point, axes, fc_cross(point->normal, tangent));
    const fc_twist *second = &rows.tangents[1].jacobian;
    response = fc_maxf(response, fc_twist_dot(second, second)) + fabsf(fc_twist_dot(first, second));
#endif
    rows.friction_mass = 1 / response;
    rows.normal_mass = 1 / fc_twist_dot(&rows.normal.jacobian, &rows.normal.jacobian);
    return rows;
}

FC_INLINE float speed_along(const row *along, const fc_twist *velocity) {
    return fc_twist_dot(&along->jacobian, velocity) - along->surface_speed;
}

/* Returns the size of the change. */
static float set_impulse(row *along, float impulse, fc_twist *velocity) {
    float change = impulse - along->impulse;
    along->impulse = impulse;
    *velocity = fc_twist_add_scaled(velocity, &along->jacobian, change);
    return fabsf(change);
}

static float solve_point(point_rows *point, fc_twist *velocity) {
    row *normal = &point->normal;
    float impulse = normal->impulse - point->normal_mass * speed_along(normal, velocity);
    float change = set_impulse(normal, fc_maxf(point->given_back, impulse), velocity);
    float along[FC_DIM - 1], length2 = 0, limit = point->friction * normal->impulse;
    FC_EACH_ROW(t) {
        const row *tangent = point->tangents + t;
        along[t] = tangent->impulse - point->friction_mass * speed_along(tangent, velocity);
        length2 += along[t] * along[t];
    }
    float share = length2 > limit * limit ? limit / sqrtf(length2) : 1;
    FC_EACH_ROW(t) change += set_impulse(point->tangents + t, along[t] * share, velocity);
    return change;
}

static void solve_phase(point_rows *rows, uint32_t count, fc_twist *velocity, float closing) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        float change = 0;
        for (uint32_t i = 0; i < count; i++) change += solve_point(rows + i, velocity);
        if (!(change > SETTLED_SHARE * closing)) return;
    }
}

/* With friction, Poisson's model can make energy. This goes from `stopped` toward `bounced` only as
 * far as leaves the square of the velocity within `most`. */
static fc_twist within_energy(const fc_twist *stopped, const fc_twist *bounced, float most) {
    if (fc_twist_dot(bounced, bounced) <= most) return *bounced;
    float spare = most - fc_twist_dot(stopped, stopped);
    if (spare <= 0) return fc_twist_scale(stopped, most > 0 ? sqrtf(most / (most - spare)) : 0);
    fc_twist change = fc_twist_add_scaled(bounced, stopped, -1);
    double a = fc_twist_dot(&change, &change), b = fc_twist_dot(stopped, &change);
    return fc_twist_add_scaled(stopped, &change, (float)((sqrt(b * b + a * spare) - b) / a));
}

void fc_solve_impact(fc_twist *velocity, const fc_spin_axes *axes, fc_impact_point *points,
                     uint32_t count, float resting_speed) {
    point_rows rows[FC_MAX_IMPACT_POINTS];
    float closing = 0;
    bool is_passive = true;
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = rows_of(points + i, axes);
        closing = fc_maxf(closing, -speed_along(&rows[i].normal, velocity));
        is_passive &= points[i].restitution <= 1 && fc_length2(points[i].velocity) == 0;
        points[i].impulse = 0;
    }
    if (!(closing > 0)) return;
    fc_twist stopped = *velocity;
    solve_phase(rows, count, &stopped, closing);

    fc_twist bounced = stopped;
    bool bounces = false;
    for (uint32_t i = 0; i < count; i++) {
        point_rows *point = rows + i;
        points[i].impulse = point->normal.impulse;
        if (closing > resting_speed) point->given_back = points[i].restitution * points[i].impulse;
        bounces |= point->given_back > 0;
        FC_EACH_ROW(t) point->tangents[t].impulse = 0;
        point->normal.impulse = 0;
        set_impulse(&point->normal, point->given_back, &bounced);
    }
    if (bounces) solve_phase(rows, count, &bounced, closing);
    for (uint32_t i = 0; i < count; i++) points[i].impulse += rows[i].normal.impulse;
    if (is_passive) bounced = within_energy(&stopped, &bounced, fc_twist_dot(velocity, velocity));
    if (fc_twist_dot(&bounced, &bounced) <= FLT_MAX) *velocity = bounced;
}
