#include "sim/machine/sample.h"

#include <math.h>

/** The budgets are in steps, of which a core does about 2^25 in a second. */
enum {
    BUDGET_FOR_PRODUCTS = 1 << 20,
    BUDGET = 1 << 23,
    BUDGET_IN_ORDER = 1 << 25,
    BUDGET_FOR_TWO_PATCHES = 1 << 26,
    MAX_STEPS = 1 << 30,
    MAX_PATCHES = 24,
    MAX_WIDTH = 8,
};

/** How far back, in the order of the clusters, each row of a patch lies from its last row. */
typedef struct {
    uint64_t distances[3];
    unsigned count;
} patch_rows;

static patch_rows rows_of(sim_dim3 size)
{
    patch_rows rows = {0};

    if (size.z > 1 && (uint64_t)size.x * size.y > 1)
        rows.distances[rows.count++] = (uint64_t)size.x * size.y;
    if (size.y > 1 && size.x > 1)
        rows.distances[rows.count++] = size.x;
    rows.count++;
    return rows;
}

/** Chooses between patches and running in order, once the first cluster has shown its cost. */
static void choose_method(sample *s, const launch *l)
{
    const sim_dim3 size = clusters_in(&l->config);
    const patch_rows rows = rows_of(size);
    const uint64_t affordable = BUDGET / (l->steps + 1);
    const uint64_t shortest_row = rows.count > 1 ? rows.distances[rows.count - 2] : MAX_WIDTH;
    const uint64_t width = affordable / ((uint64_t)rows.count * MAX_WIDTH);

    s->width = (unsigned)fmax(2, fmin(fmin((double)width, MAX_WIDTH), (double)shortest_row));
    s->is_in_order |= volume(size) <= affordable || volume(size) <= 2ULL * rows.count * s->width;
    s->turn_in_patch = 1; // The first cluster opens the first patch.
}

/** The first patch is at the grid's start, the second at its end, and the others spread evenly. */
static double place_of(unsigned patch)
{
    const double golden_ratio = (1 + sqrt(5)) / 2;

    return patch < 2 ? patch : fmod((patch - 1) * golden_ratio, 1);
}

static bool next_in_patches(sample *s, const launch *l, uint64_t *number)
{
    const sim_dim3 size = clusters_in(&l->config);
    const patch_rows rows = rows_of(size);

    if (s->turn_in_patch == rows.count * s->width) {
        if (s->patch + 1 == MAX_PATCHES || (s->patch > 0 && l->steps > BUDGET))
            return false;
        s->patch++;
        s->turn_in_patch = 0;
    }

    const unsigned row = s->turn_in_patch / s->width, column = s->turn_in_patch % s->width;
    const uint64_t room = volume(size) - rows.distances[0] - s->width;
    const uint64_t last_row = rows.distances[0] + (uint64_t)(place_of(s->patch) * (double)room);

    *number = last_row - rows.distances[row] + column;
    s->neighbours_were_sampled = row + 1 == rows.count && column > 0;
    s->turn_in_patch++;
    return l->steps < BUDGET_FOR_TWO_PATCHES;
}

/** The last cluster goes first, since it is the likeliest to have an index that overflows. */
static bool next_in_probe(const sample *s, const launch *l, uint64_t *number)
{
    enum { TRIES_FOR_A_BUSY_CLUSTER = 16 };
    const sim_probe *probe = l->device->settings.probe;
    const uint64_t total = volume(clusters_in(&l->config));

    if (total <= probe->blocks)
        *number = total - 1 - s->started;
    else
        *number = (uint64_t)((1 - place_of(s->started)) * (double)(total - 1));
    return s->busy < probe->blocks && l->steps < probe->steps_for_launch &&
           s->started < (uint64_t)TRIES_FOR_A_BUSY_CLUSTER * probe->blocks;
}

bool sample_next(const launch *l, uint64_t *number)
{
    sample *s = l->sample;
    const bool is_probe = l->device->settings.probe != NULL;
    bool wants_more = true;

    *number = s->is_one_cluster ? s->first : s->started;
    if (s->is_one_cluster)
        return s->started++ == 0;
    if (s->started == 1 && !is_probe)
        choose_method(s, l);
    if (is_probe)
        wants_more = next_in_probe(s, l, number);
    else if (s->is_in_order) // A cluster that waits may need those that come after it.
        wants_more = l->steps < BUDGET_IN_ORDER || l->running_count > 0;
    else if (s->started > 0)
        wants_more = next_in_patches(s, l, number);
    s->started += wants_more;
    return wants_more;
}

bool sample_skips_product(const launch *l)
{
    return is_sampled(l) && (l->sample->has_skipped_products |= l->steps > BUDGET_FOR_PRODUCTS);
}

void sample_give_up(launch *l, const char *reason)
{
    l->sample->failure = reason;
    longjmp(l->on_fault, 1);
}

void sample_check_steps(launch *l)
{
    const sim_probe *probe = l->device->settings.probe;

    if (l->steps <= (probe != NULL ? probe->steps_left : MAX_STEPS) || l->sample->takes_all)
        return;
    sample_give_up(l, l->running_count > 1
                          ? "its blocks wait for each other, and to run them all would take too "
                            "long. Try a smaller size"
                          : "a single one of its blocks would take too long to simulate. Give the "
                            "work to more blocks, or try a smaller size");
}
