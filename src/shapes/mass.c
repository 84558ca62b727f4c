#include "shapes/mass.h"

#include "base/tolerance.h"
#include "shapes/level/parts.h"

#define PI 3.14159265358979323846

/* A rod has no inertia about its own line, where the least torque would spin it without limit. */
#define LEAST_GYRATION_OF_SIZE 0.001

/* What a plate or a rod is taken to measure across, to weigh it against other children. */
#define FLAT_THICKNESS_OF_SIZE 0.001

/* Keeps the tolerances of a plate or a rod above the narrow phase's own error. */
#define LEAST_THICKNESS_OF_LENGTH 0.2f

/* Radii of gyration this close are those of a cube or a ball, but for rounding. */
#define ISOTROPY_TOLERANCE 1e-6f

/* The integrals of 1, of x and of x x^T over a solid. */
typedef struct moments {
    double volume;
    double first[FC_DIM];
    double second[FC_DIM][FC_DIM];
} moments;

/* Adds a solid whose mean square distance from its centre along each axis is `spread`. */
static void add_aligned(moments *sum, double volume, fc_vec center, const double spread[FC_DIM]) {
    sum->volume += volume;
    for (int i = 0; i < FC_DIM; i++) {
        sum->first[i] += volume * center.raw[i];
        sum->second[i][i] += volume * spread[i];
        for (int j = 0; j < FC_DIM; j++)
            sum->second[i][j] += volume * center.raw[i] * center.raw[j];
    }
}

static void add_box(moments *sum, const fc_aabb *box, double least_side) {
    double volume = 1, spread[FC_DIM];
    for (int k = 0; k < FC_DIM; k++) {
        double side = (double)box->max.raw[k] - box->min.raw[k];
        volume *= side > least_side ? side : least_side;
        spread[k] = side * side / 12;
    }
    add_aligned(sum, volume, fc_aabb_center(box), spread);
}

/* A ball cut in two, with a shaft of half height h between the halves. */
static void add_capsule(moments *sum, double r, double h) {
    double ball = FC_DIM == 3 ? 4 * PI * r * r * r / 3 : PI * r * r;
    double shaft = FC_DIM == 3 ? 2 * PI * r * r * h : 4 * r * h;
    double half_ball_center = FC_DIM == 3 ? 3 * r / 8 : 4 * r / (3 * PI);
    double spread[FC_DIM];
    for (int k = 0; k < FC_DIM; k++) spread[k] = r * r / (FC_DIM + 2);
    spread[1] += h * (h + 2 * half_ball_center);
    add_aligned(sum, ball, FC_VEC_ZERO, spread);
    for (int k = 0; k < FC_DIM; k++) spread[k] = r * r / (FC_DIM + 1);
    spread[1] = h * h / 3;
    add_aligned(sum, shaft, FC_VEC_ZERO, spread);
}

static void add_ellipsoid(moments *sum, fc_vec half) {
    double volume = FC_DIM == 3 ? 4 * PI / 3 : PI, spread[FC_DIM];
    for (int k = 0; k < FC_DIM; k++) {
        volume *= half.raw[k];
        spread[k] = (double)half.raw[k] * half.raw[k] / (FC_DIM + 2);
    }
    add_aligned(sum, volume, FC_VEC_ZERO, spread);
}

/* Adds a point, a segment, a triangle or a tetrahedron. */
static void add_simplex(moments *sum, double volume, const fc_vec *corners, int count) {
    double total[FC_DIM] = {0};
    double share = volume / (count * (count + 1));
    for (int c = 0; c < count; c++) {
        for (int i = 0; i < FC_DIM; i++) {
            total[i] += corners[c].raw[i];
            for (int j = 0; j < FC_DIM; j++) {
                sum->second[i][j] += share * corners[c].raw[i] * corners[c].raw[j];
            }
        }
    }
    sum->volume += volume;
    for (int i = 0; i < FC_DIM; i++) {
        sum->first[i] += volume * total[i] / count;
        for (int j = 0; j < FC_DIM; j++) sum->second[i][j] += share * total[i] * total[j];
    }
}

/* An edge in units of the shape's size, so that no product of edges overflows or vanishes. */
static fc_vec edge(const fc_vec *corners, int to, float size) {
    return FC_GLM_VEC(divs)(fc_sub(corners[to], corners[0]), size);
}

#if FC_DIM == 3
/* Fans each face into triangles, which are joined to the first corner unless the hull is flat. */
static void add_faces(moments *sum, const fc_hull *hull, float size) {
    bool flat = hull->face_count == 2;
    for (uint32_t f = 0; f < (flat ? 1 : hull->face_count); f++) {
        const uint32_t *face = hull->face_vertices + hull->face_start[f];
        for (uint32_t i = 2; i < hull->face_start[f + 1] - hull->face_start[f]; i++) {
            fc_vec corners[4] = {hull->vertices[face[0]], hull->vertices[face[i - 1]],
                                 hull->vertices[face[i]], hull->vertices[0]};
            fc_vec across = fc_cross(edge(corners, 1, size), edge(corners, 2, size));
            double volume = flat ? FLAT_THICKNESS_OF_SIZE * fc_length(across) / 2
                                 : fabsf(fc_dot(across, edge(corners, 3, size))) / 6;
            add_simplex(sum, volume * size * size * size, corners, flat ? 3 : 4);
        }
    }
}

static void add_round(moments *sum, const fc_shape *shape) {
    double r = shape->half.x, h = shape->half.y, cylinder = 2 * PI * r * r * h;
    if (shape->type == FC_CYLINDER) {
        add_aligned(sum, cylinder, FC_VEC_ZERO, (double[]){r * r / 4, h * h / 3, r * r / 4});
    } else {
        add_aligned(sum, cylinder / 3, (fc_vec){{0, -shape->half.y / 2, 0}},
                    (double[]){0.15 * r * r, 0.15 * h * h, 0.15 * r * r});
    }
}
#else
static void add_faces(moments *sum, const fc_hull *hull, float size) {
    for (uint32_t i = 2; i < hull->vertex_count; i++) {
        fc_vec corners[3] = {hull->vertices[0], hull->vertices[i - 1], hull->vertices[i]};
        double area = fabsf(fc_cross(edge(corners, 1, size), edge(corners, 2, size))) / 2;
        add_simplex(sum, area * size * size, corners, 3);
    }
}
#endif

/* The volume is never zero. */
static moments moments_of_piece(const fc_shape *shape) {
    moments sum = {0};
    double least_side = FLAT_THICKNESS_OF_SIZE * fc_maxf(shape->size, FC_MIN_SIZE);
    if (shape->type <= FC_CAPSULE) {
        add_capsule(&sum, shape->radius, shape->half.y);
    } else if (shape->type == FC_ELLIPSOID) {
        add_ellipsoid(&sum, shape->half);
    } else if (shape->type == FC_HULL && shape->hull->vertex_count == 2) {
        double volume = shape->size * least_side * (FC_DIM == 3 ? least_side : 1);
        add_simplex(&sum, volume, shape->hull->vertices, 2);
    } else if (shape->type == FC_HULL) {
        add_faces(&sum, shape->hull, shape->size);
#if FC_DIM == 3
    } else if (shape->type == FC_CYLINDER || shape->type == FC_CONE) {
        add_round(&sum, shape);
#endif
    }
    if (sum.volume == 0) add_box(&sum, &shape->bounds, least_side);
    return sum;
}

static void add_child(moments *sum, const fc_child *child) {
    moments own = moments_of_piece(child->shape);
    fc_mat turn = fc_rot_matrix(child->rotation);
    const float *at = child->position.raw;
    double first[FC_DIM] = {0};
    for (int i = 0; i < FC_DIM; i++) {
        for (int k = 0; k < FC_DIM; k++) first[i] += turn.raw[k][i] * own.first[k];
    }
    sum->volume += own.volume;
    for (int i = 0; i < FC_DIM; i++) {
        sum->first[i] += first[i] + own.volume * at[i];
        for (int j = 0; j < FC_DIM; j++) {
            sum->second[i][j] += first[i] * at[j] + at[i] * first[j] + own.volume * at[i] * at[j];
            for (int n = 0; n < FC_DIM * FC_DIM; n++) {
                int k = n / FC_DIM, l = n % FC_DIM;
                sum->second[i][j] += turn.raw[k][i] * own.second[k][l] * turn.raw[l][j];
            }
        }
    }
}

static moments moments_of(const fc_shape *shape) {
    if (shape->type != FC_COMPOUND) return moments_of_piece(shape);
    moments sum = {0};
    for (uint32_t i = 0; i < shape->parts->count; i++) add_child(&sum, shape->parts->children + i);
    return sum;
}

#if FC_DIM == 3
/* Jacobi's method converges quadratically: a 3 by 3 matrix needs four or five sweeps. */
#define JACOBI_SWEEPS 8

/* An entry this small beside the diagonal is lost when the result is rounded to float32. */
#define NEGLIGIBLE_COUPLING 1e-9

/* Makes a symmetric matrix diagonal, and returns the rotation whose columns are its eigenvectors.
 */
static fc_rot diagonalize(double m[3][3]) {
    fc_rot axes = FC_ROT_IDENTITY;
    for (int turn = 0; turn < 3 * JACOBI_SWEEPS; turn++) {
        int k = turn % 3, i = (k + 1) % 3, j = (k + 2) % 3;
        if (fabs(m[i][j]) <= NEGLIGIBLE_COUPLING * (m[i][i] + m[j][j])) continue;
        double ratio = (m[i][i] - m[j][j]) / (2 * m[i][j]);
        double tangent = (ratio < 0 ? -1 : 1) / (fabs(ratio) + sqrt(ratio * ratio + 1));
        double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
        double ik = m[i][k], jk = m[j][k];
        m[i][i] += tangent * m[i][j];
        m[j][j] -= tangent * m[i][j];
        m[i][j] = m[j][i] = 0;
        m[i][k] = m[k][i] = cosine * ik + sine * jk;
        m[j][k] = m[k][j] = cosine * jk - sine * ik;
        float about_k[4] = {0, 0, 0, (float)(1 + cosine)};
        about_k[k] = (float)sine;
        fc_rot rotation;
        if (fc_rot_read(&rotation, about_k)) axes = fc_rot_mul(axes, rotation);
    }
    return axes;
}
#endif

static void set_inertia(fc_mass *mass, const moments *sum, double least_gyration) {
    double spread[FC_DIM][FC_DIM], trace = 0;
    for (int i = 0; i < FC_DIM; i++) {
        mass->center.raw[i] = (float)(sum->first[i] / sum->volume);
        for (int j = 0; j < FC_DIM; j++) {
            spread[i][j] =
                (sum->second[i][j] - sum->first[i] * sum->first[j] / sum->volume) / sum->volume;
        }
        trace += spread[i][i];
    }
#if FC_DIM == 3
    mass->axes = diagonalize(spread);
#else
    mass->axes = FC_ROT_IDENTITY;
#endif
    mass->isotropic = true;
    for (int k = 0; k < FC_SPIN_AXES; k++) {
        double square = FC_DIM == 3 ? trace - spread[k][k] : trace;
        bool enough = square > least_gyration * least_gyration;
        mass->gyration[k] = (float)(enough ? sqrt(square) : least_gyration);
        mass->isotropic &=
            fabsf(mass->gyration[k] - mass->gyration[0]) <= ISOTROPY_TOLERANCE * mass->gyration[0];
    }
}

void fc_mass_measure(fc_shape *shape) {
    fc_mass *mass = &shape->mass;
    moments sum = moments_of(shape);
    set_inertia(mass, &sum, LEAST_GYRATION_OF_SIZE * fc_maxf(shape->size, FC_MIN_SIZE));

    const fc_aabb *box = &shape->bounds;
    fc_vec corner = fc_max(fc_sub(box->max, mass->center), fc_sub(mass->center, box->min));
    mass->reach = fc_minf(fc_length(corner), shape->reach + fc_length(mass->center));
    float shortest = INFINITY;
    FC_EACH_AXIS(k) shortest = fc_minf(shortest, box->max.raw[k] - box->min.raw[k]);
    mass->thickness = fc_maxf(shortest, LEAST_THICKNESS_OF_LENGTH * fc_aabb_longest_side(box));
    mass->volume = (float)sum.volume;
    mass->known = true;
}
