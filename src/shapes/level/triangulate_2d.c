/* A line sweeps the points by X, then Y. The edges that it crosses are kept in order, and the solid
 * lies between the first and the second, the third and the fourth, and so on. Each such band has a
 * front: the chain of points behind the line that triangles have yet to be built on.
 *
 * Only edges that are next to each other can be the first to cross (Shamos and Hoey, 1976), so the
 * sweep checks the outlines as it goes. */
#include "shapes/level/triangulate.h"

#include "base/sort.h"

/* `from` is the end that the line meets first. */
typedef struct edge {
    uint32_t from, to;
    uint32_t name;       /* the caller's point that it starts from */
    uint32_t next_start; /* the next edge with the same `from` */
    bool has_solid_above;
    /* Of the band above it: the front's ends, and the link that was added last. */
    uint32_t lowest, highest, newest;
} edge;

typedef struct link {
    uint32_t point, below, above;
} link;

typedef struct sweep {
    const fc_vec *points;
    fc_index_list *triangles;
    fc_polygon_fault *fault;
    fc_sort_list order, spare;
    uint32_t *same_as;     /* by point: the one that stands for it */
    uint32_t *first_start; /* by point: an edge that starts there */
    FC_LIST(edge) edges;
    FC_LIST(link) links;
    fc_index_list crossed; /* the edges on the line, from the bottom up */
    fc_index_list fan;     /* those that start from the point at hand, likewise */
} sweep;

/* Floats are in the order of these numbers. */
static uint64_t ordered_bits(float x) {
    uint32_t bits = fc_bits_of_float(x + 0.0f);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

static uint64_t key_of(const sweep *s, uint32_t point) {
    return ordered_bits(s->points[point].x) << 32 | ordered_bits(s->points[point].y);
}

static double side_of(const sweep *s, const edge *e, uint32_t point) {
    return fc_turn_of(s->points[e->from], s->points[e->to], s->points[point]);
}

static void start_at(sweep *s, uint32_t index, uint32_t point) {
    s->edges.items[index].from = point;
    s->edges.items[index].next_start = s->first_start[point];
    s->first_start[point] = index;
}

/* An outline that was closed by working out its first point again, as by a whole turn of an angle,
 * ends within this share of its farthest coordinate from there, and may overshoot. */
#define CLOSING_ERROR 4e-6f

static bool ends_at_its_start(const fc_vec *points, uint32_t count) {
    float farthest = 0;
    for (uint32_t i = 0; i < count; i++)
        FC_EACH_AXIS(k) farthest = fc_maxf(farthest, fabsf(points[i].raw[k]));
    fc_vec miss = fc_sub(points[count - 1], points[0]);
    /* Far from the origin a real edge can be as short as that, but not beside the next one. */
    float edge = fc_length(fc_sub(points[count - 2], points[0]));
    return fc_length(miss) <= fc_minf(CLOSING_ERROR * farthest, edge / 100);
}

static void add_outline(sweep *s, uint32_t first, uint32_t count, bool is_hole) {
    const fc_vec *points = s->points + first;
    if (count > 3 && ends_at_its_start(points, count)) count--;
    double area = 0;
    for (uint32_t i = 2; i < count; i++) area += fc_turn_of(points[0], points[i - 1], points[i]);
    bool has_solid_on_left = (area < 0) == is_hole;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = s->same_as[first + i], to = s->same_as[first + (i + 1) % count];
        if (from == to) continue;
        bool is_forward = key_of(s, from) < key_of(s, to);
        s->edges.items[s->edges.count] = (edge){.to = is_forward ? to : from,
                                                .name = first + i,
                                                .has_solid_above = is_forward == has_solid_on_left};
        start_at(s, s->edges.count++, is_forward ? from : to);
    }
}

static bool prepare(sweep *s, const fc_polygon_def *def, uint32_t count) {
    s->same_as = fc_alloc(count, sizeof *s->same_as);
    s->first_start = fc_alloc(count, sizeof *s->first_start);
    if (!s->same_as || !s->first_start || !FC_RESERVE(s->order, count) ||
        !FC_RESERVE(s->edges, count) || !FC_RESERVE(s->crossed, count) ||
        !FC_RESERVE(s->fan, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        s->order.items[s->order.count++] = (fc_sort_item){key_of(s, i), i};
    if (!fc_sort(&s->order, &s->spare, 64)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const fc_sort_item *item = s->order.items + i;
        s->same_as[item->value] =
            i > 0 && item[-1].key == item->key ? s->same_as[item[-1].value] : item->value;
        s->first_start[i] = FC_NONE;
    }
    for (uint32_t i = 0, first = 0; i < def->outline_count; first += def->point_counts[i++])
        add_outline(s, first, def->point_counts[i], i > 0);
    return true;
}

static fc_status refuse(const sweep *s, uint32_t first, uint32_t second, fc_vec at) {
    *s->fault = (fc_polygon_fault){{first, second}, {at.x, at.y}};
    return FC_INVALID_ARGUMENT;
}

/* Checks the edge at this place on the line against the one below it. */
static fc_status check_crossing(const sweep *s, uint32_t place) {
    if (place == 0 || place >= s->crossed.count) return FC_OK;
    const edge *a = s->edges.items + s->crossed.items[place - 1],
               *b = s->edges.items + s->crossed.items[place];
    double start = side_of(s, a, b->from), end = side_of(s, a, b->to);
    if (start * end >= 0 || side_of(s, b, a->from) * side_of(s, b, a->to) >= 0) return FC_OK;
    dvec at = dvec_lerp(dvec_from(s->points[b->from]), dvec_from(s->points[b->to]),
                        start / (start - end));
    return refuse(s, fc_minu(a->name, b->name), fc_maxu(a->name, b->name), dvec_round(at));
}

/* Two edges that run along each other with the solid on opposite sides are none, as far as both go:
 * a spike with no width, or the cut that leads to a keyhole. */
static void cancel(sweep *s, uint32_t a, uint32_t b) {
    uint32_t end_a = s->edges.items[a].to, end_b = s->edges.items[b].to;
    if (end_a == end_b) return;
    bool a_is_longer = key_of(s, end_a) > key_of(s, end_b);
    start_at(s, a_is_longer ? a : b, a_is_longer ? end_b : end_a);
}

static void list_fan(sweep *s, uint32_t point) {
    uint32_t *fan = s->fan.items;
    s->fan.count = 0;
    for (uint32_t index = s->first_start[point], next; index != FC_NONE; index = next) {
        const edge *e = s->edges.items + index;
        next = e->next_start;
        uint32_t at = 0, end = s->fan.count;
        while (at < end) {
            uint32_t middle = (at + end) / 2;
            if (side_of(s, e, s->edges.items[fan[middle]].to) < 0)
                at = middle + 1;
            else
                end = middle;
        }
        const edge *other = at < s->fan.count ? s->edges.items + fan[at] : NULL;
        if (other && side_of(s, e, other->to) == 0 &&
            other->has_solid_above != e->has_solid_above) {
            cancel(s, index, fan[at]);
            memmove(fan + at, fan + at + 1, (--s->fan.count - at) * sizeof *fan);
        } else {
            memmove(fan + at + 1, fan + at, (s->fan.count++ - at) * sizeof *fan);
            fan[at] = index;
        }
    }
}

/* There is room for it. */
static uint32_t new_link(sweep *s, uint32_t point) {
    s->links.items[s->links.count] = (link){point, FC_NONE, FC_NONE};
    return s->links.count++;
}

/* Puts a link on one end of a front, and builds each triangle that its point can see from there. */
static bool extend(sweep *s, uint32_t end, uint32_t added, bool is_upper_end) {
    link *links = s->links.items;
    for (;;) {
        uint32_t beyond = is_upper_end ? links[end].below : links[end].above;
        if (beyond == FC_NONE) break;
        uint32_t low = links[is_upper_end ? beyond : end].point,
                 high = links[is_upper_end ? end : beyond].point;
        if (fc_turn_of(s->points[low], s->points[links[added].point], s->points[high]) <= 0) break;
        if (!FC_PUSH(*s->triangles, low) || !FC_PUSH(*s->triangles, links[added].point) ||
            !FC_PUSH(*s->triangles, high))
            return false;
        end = beyond;
    }
    links[is_upper_end ? end : added].above = is_upper_end ? added : end;
    links[is_upper_end ? added : end].below = is_upper_end ? end : added;
    return true;
}

static edge *edge_at(const sweep *s, uint32_t place) {
    return s->edges.items + s->crossed.items[place];
}

/* Brings the bands up to a point, where the edges from `first` to before `end` on the line stop,
 * and those of the fan start. */
static bool advance_bands(sweep *s, uint32_t point, uint32_t first, uint32_t end) {
    if (!FC_RESERVE(s->links, s->links.count + 3 + end - first + s->fan.count)) return false;
    for (uint32_t place = first + first % 2; place + 1 < end; place += 2) {
        if (!extend(s, edge_at(s, place)->highest, new_link(s, point), true)) return false;
    }
    /* The fronts that go on below the point and above it. */
    edge *lower = first % 2 ? edge_at(s, first - 1) : NULL;
    edge upper = end % 2 ? *edge_at(s, end - 1) : (edge){0};
    if (lower && first == end) {
        /* The point splits a band, along a cut to the newest point of its front. */
        link *parting = s->links.items + lower->newest;
        upper.lowest = new_link(s, parting->point);
        s->links.items[upper.lowest].above = parting->above;
        if (parting->above == FC_NONE)
            upper.highest = upper.lowest;
        else
            s->links.items[parting->above].below = upper.lowest;
        lower->highest = lower->newest;
    }
    if (lower) {
        lower->newest = new_link(s, point);
        if (!extend(s, lower->highest, lower->newest, true)) return false;
        lower->highest = lower->newest;
    }
    bool joins = lower && s->fan.count == 0;
    if (end % 2) {
        upper.newest = joins ? lower->newest : new_link(s, point);
        if (!extend(s, upper.lowest, upper.newest, false)) return false;
        if (joins) lower->highest = upper.highest;
    }
    for (uint32_t i = first % 2; i < s->fan.count; i += 2) {
        edge *e = s->edges.items + s->fan.items[i];
        bool is_top = i + 1 == s->fan.count;
        e->lowest = e->newest = is_top ? upper.newest : new_link(s, point);
        e->highest = is_top ? upper.highest : e->lowest;
    }
    return true;
}

static fc_status pass_point(sweep *s, uint32_t point) {
    uint32_t first = 0, end = s->crossed.count;
    while (first < end) {
        uint32_t middle = (first + end) / 2;
        if (side_of(s, edge_at(s, middle), point) > 0)
            first = middle + 1;
        else
            end = middle;
    }
    /* An edge that passes through the point stops there, and starts again. */
    for (; end < s->crossed.count && side_of(s, edge_at(s, end), point) == 0; end++) {
        if (key_of(s, edge_at(s, end)->to) > key_of(s, point))
            start_at(s, s->crossed.items[end], point);
    }
    list_fan(s, point);
    if (first == end && s->fan.count == 0) return FC_OK;
    bool is_sound = (end - first) % 2 == s->fan.count % 2;
    for (uint32_t i = 0; i < s->fan.count; i++)
        is_sound &= s->edges.items[s->fan.items[i]].has_solid_above == ((first + i) % 2 == 0);
    if (!is_sound) return refuse(s, point, FC_NONE, s->points[point]);
    if (!advance_bands(s, point, first, end)) return FC_OUT_OF_MEMORY;

    uint32_t *crossed = s->crossed.items, after = s->crossed.count - end;
    if (end - first != s->fan.count)
        memmove(crossed + first + s->fan.count, crossed + end, after * sizeof *crossed);
    memcpy(crossed + first, s->fan.items, s->fan.count * sizeof *crossed);
    s->crossed.count = first + s->fan.count + after;
    FC_TRY(check_crossing(s, first));
    return check_crossing(s, first + s->fan.count);
}

fc_status fc_triangulate(fc_index_list *triangles, const fc_polygon_def *def, uint32_t point_count,
                         fc_polygon_fault *fault) {
    sweep s = {.points = (const fc_vec *)def->points, .triangles = triangles, .fault = fault};
    fc_status status = prepare(&s, def, point_count) ? FC_OK : FC_OUT_OF_MEMORY;
    for (uint32_t i = 0; i < point_count && status == FC_OK; i++) {
        uint32_t point = s.order.items[i].value;
        if (s.same_as[point] == point) status = pass_point(&s, point);
    }
    FC_FREE_ALL(s.order.items, s.spare.items, s.same_as, s.first_start, s.edges.items,
                s.links.items, s.crossed.items, s.fan.items);
    return status;
}
