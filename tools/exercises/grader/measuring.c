#include "exercises/grader/measuring.h"

#include <stdlib.h>
#include <string.h>

/** The bytes of one lane's load or store, from the end of its opcode: 16 for `ld.local.v4.f32`. */
static uint64_t bytes_of_lane(const char *opcode)
{
    const uint64_t count = strstr(opcode, ".v2.") != NULL   ? 2
                           : strstr(opcode, ".v4.") != NULL ? 4
                                                            : 1;

    return count * strtoul(strrchr(opcode, '.') + strlen(".f"), NULL, 10) / 8;
}

static uint64_t local_bytes(const sim_site *s)
{
    const bool is_local =
        starts_with(s->opcode, "ld.local.") || starts_with(s->opcode, "st.local.");

    return is_local ? s->counts.of[ACTIVE_LANES] * bytes_of_lane(s->opcode) : 0;
}

/** Local memory, textures and TMA reach the device's memory too, though they count no sectors. */
static uint64_t moved_bytes(const sim_site *s)
{
    enum { SECTOR_BYTES = 32, ATOMIC_BYTES = 8, TEXEL_BYTES = 4 };
    const uint64_t *of = s->counts.of;

    if (starts_with(s->opcode, "tex."))
        return of[ACTIVE_LANES] * TEXEL_BYTES;
    return SECTOR_BYTES * of[GLOBAL_SECTORS] + ATOMIC_BYTES * of[GLOBAL_ATOMICS] + local_bytes(s) +
           of[BULK_READ_BYTES] + of[BULK_WRITTEN_BYTES];
}

/** What one kind of instruction adds to a measure, before that is divided by warps or blocks. */
static uint64_t share_of(const sim_site *s, measure which)
{
    const uint64_t *of = s->counts.of, instructions = of[LANE_SLOTS] / SIM_WARP_SIZE;

    switch (which) {
    case INSTRUCTIONS:
    case INSTRUCTIONS_PER_WARP: return instructions;
    case MOVED_BYTES: return moved_bytes(s);
    case BARRIERS_PER_BLOCK: return of[BARRIERS];
    case FLOAT_ADDITIONS: return sim_adds_floats(s->opcode) ? of[ACTIVE_LANES] : 0;
    case SHUFFLES: return starts_with(s->opcode, "shfl.") ? instructions : 0;
    case MATRIX_PRODUCTS: return sim_multiplies_matrices(s->opcode) ? instructions : 0;
    case LOCAL_BYTES: return local_bytes(s);
    case ASYNC_COPIES: return starts_with(s->opcode, "cp.async.") ? of[GLOBAL_REQUESTS] : 0;
    case REGISTER_HANDOVERS: return starts_with(s->opcode, "setmaxnreg.") ? instructions : 0;
    case EARLY_ADDITIONS:
        return s->interval == 0 && sim_adds_floats(s->opcode) ? of[ACTIVE_LANES] : 0;
    default: return which < COUNTER_COUNT ? of[which] : 0;
    }
}

static uint64_t volume(sim_dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/** Counts the groups of `group_size` threads in all launches. UINT32_MAX counts the blocks. */
static uint64_t groups_launched(const sim_profile *p, uint64_t group_size)
{
    uint64_t groups = 0;

    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++)
        groups += volume(l->grid_size) * ((volume(l->block_size) - 1) / group_size + 1);
    return groups;
}

/** A measure's value over one source line, or over all lines if `line` is NULL. */
static uint64_t total_of(const sim_profile *p, measure which, const sim_location *line)
{
    const uint64_t among = which == INSTRUCTIONS_PER_WARP ? groups_launched(p, SIM_WARP_SIZE)
                           : which == BARRIERS_PER_BLOCK  ? groups_launched(p, UINT32_MAX)
                                                          : 1;
    uint64_t total = 0;

    for (const sim_site *s = p->sites; s < p->sites + p->site_count; s++)
        if (line == NULL || sim_is_same_line(s->where, *line))
            total += share_of(s, which);
    return among > 0 ? (total + among - 1) / among : 0;
}

/** 1, 2 or 3: the last of x, y and z along which there is more than one. */
static uint64_t dimensions_of(sim_dim3 size)
{
    return size.z > 1 ? 3 : size.y > 1 ? 2 : 1;
}

/** One launch's value of a measure for which is_of_launches() holds. */
static uint64_t value_of_launch(const sim_launch *l, measure which)
{
    switch (which) {
    case THREADS: return volume(l->grid_size) * volume(l->block_size);
    case BUSIEST_WARP: return l->busiest_warp;
    case SHARED_BYTES: return l->shared_bytes;
    case REGISTERS: return l->registers;
    case BLOCK_THREADS: return volume(l->block_size);
    case BLOCK_DIMENSIONS: return dimensions_of(l->block_size);
    case GRID_DIMENSIONS: return dimensions_of(l->grid_size);
    case BLOCKS: return volume(l->grid_size);
    case BULK_BYTES_IN_FLIGHT: return l->in_flight.most_bulk_bytes;
    case PRODUCTS_IN_FLIGHT: return l->in_flight.most_products;
    case LOADS_IN_FLIGHT: return l->in_flight.most_loads;
    default: return 1;
    }
}

static bool is_largest_of_launches(measure which)
{
    return which >= SHARED_BYTES && which <= LOADS_IN_FLIGHT;
}

static bool is_of_launches(measure which)
{
    return which == LAUNCHES || which == THREADS || which == BUSIEST_WARP ||
           is_largest_of_launches(which);
}

/** A measure over one kernel's launches, or over all launches if `kernel` is NULL. */
static uint64_t total_of_launches(const sim_profile *p, measure which, const char *kernel)
{
    uint64_t total = 0;

    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++) {
        const uint64_t value =
            kernel == NULL || l->kernel == kernel ? value_of_launch(l, which) : 0;

        total = !is_largest_of_launches(which) ? total + value : value > total ? value : total;
    }
    return total;
}

/** Only a launch's first block is followed, and it stands for all of that launch's blocks. */
static uint64_t overlap_percent(const sim_profile *p)
{
    uint64_t loads = 0, overlapped = 0;

    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++) {
        loads += l->in_flight.loads * volume(l->grid_size);
        overlapped += l->in_flight.overlapped_loads * volume(l->grid_size);
    }
    return loads > 0 ? 100 * overlapped / loads : 0;
}

/** A launch lasts as long as its busiest warp. This is how much of that its threads work. */
static uint64_t busy_percent(const sim_profile *p)
{
    uint64_t offered = 0;

    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++)
        offered += value_of_launch(l, THREADS) * l->busiest_warp;
    return offered > 0 ? 100 * sim_profile_total(p).of[ACTIVE_LANES] / offered : 0;
}

/** The barriers that a block reaches with no access to global memory since the barrier before. */
static uint64_t idle_barriers(const sim_profile *p)
{
    uint64_t end_in_barrier = 0, have_requests = 0; // One bit for each interval.

    for (const sim_site *s = p->sites; s < p->sites + p->site_count; s++) {
        end_in_barrier |= (uint64_t)(s->counts.of[BARRIERS] > 0) << s->interval;
        have_requests |= (uint64_t)(s->counts.of[GLOBAL_REQUESTS] + s->counts.of[BULK_COPIES] > 0)
                         << s->interval;
    }
    return __builtin_popcountll(end_in_barrier & ~have_requests);
}

static uint64_t bytes_of_arrays(const sim_profile *p, bool of_constant_memory)
{
    uint64_t bytes = 0;

    for (const sim_array *a = p->arrays; a < p->arrays + p->array_count; a++)
        bytes += a->is_constant == of_constant_memory ? a->bytes : 0;
    return bytes;
}

/** ptxas may still move a local array of the PTX into registers. It then needs no stack. */
static bool may_use_local_memory(const sim_profile *p)
{
    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++)
        if (l->stack_bytes > 0 || l->registers == 0)
            return true;
    return false;
}

uint64_t measure_of(const sim_profile *p, measure which)
{
    switch (which) {
    case COPIED_BYTES: return p->copied_bytes;
    case UPLOADED_BYTES: return p->uploaded_bytes;
    case DOWNLOADED_BYTES: return p->downloaded_bytes;
    case MOVED_BYTES: return total_of(p, which, NULL) + p->transferred_bytes;
    case LOCAL_BYTES: return may_use_local_memory(p) ? total_of(p, which, NULL) : 0;
    case GLOBAL_BYTES:
    case CONSTANT_BYTES: return bytes_of_arrays(p, which == CONSTANT_BYTES);
    case OVERLAP_PERCENT: return overlap_percent(p);
    case IDLE_BARRIERS: return idle_barriers(p);
    case BUSY_PERCENT: return busy_percent(p);
    default:
        return is_of_launches(which) ? total_of_launches(p, which, NULL) : total_of(p, which, NULL);
    }
}

static void explain_by_kernel(FILE *to, const sim_profile *p, measure which)
{
    const sim_launch *worst = NULL;
    uint64_t most = 0;

    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++) {
        const uint64_t total = l == p->launches || l->kernel != l[-1].kernel
                                   ? total_of_launches(p, which, l->kernel)
                                   : 0;

        if (total > most) {
            most = total;
            worst = l;
        }
    }
    if (worst != NULL && which == BUSIEST_WARP)
        fprintf(to,
                "%s: one warp of the kernel %s runs %lu instructions. Share its work out among "
                "more threads.\n",
                sim_location_text(worst->where), worst->kernel, most);
    else if (worst != NULL)
        fprintf(to, "%s: the kernel %s has %lu of the %s.\n", sim_location_text(worst->where),
                worst->kernel, most, measure_name(which));
}

/** The line's excess sectors or wavefronts, if the measure is about the same memory. Else NULL. */
static const sim_waste *waste_at(const sim_profile *p, measure which, sim_location line)
{
    const bool of_shared = which == SHARED_WAVEFRONTS || which == BANK_CONFLICTS;

    if (!of_shared && which != GLOBAL_SECTORS && which != GLOBAL_LINES && which != MOVED_BYTES)
        return NULL;
    for (const sim_waste *waste = p->lines; waste < p->lines + p->line_count; waste++)
        if (sim_is_same_line(waste->where, line) && waste->excess > 0 &&
            waste->example.is_shared == of_shared)
            return waste;
    return NULL;
}

const sim_waste *measure_explain(FILE *to, const sim_profile *p, measure which)
{
    sim_location worst = {0};
    uint64_t most = 0;

    if (is_of_launches(which)) {
        explain_by_kernel(to, p, which);
        return NULL;
    }
    for (const sim_site *s = p->sites; s < p->sites + p->site_count; s++) {
        const uint64_t total = share_of(s, which) > 0 ? total_of(p, which, &s->where) : 0;

        if (total > most) {
            most = total;
            worst = s->where;
        }
    }
    if (which == DOWNLOADED_BYTES)
        fputs(
            "The kernels must do the work, so the data must stay on the device. Copies to the host "
            "count as downloaded,\nand so does what a kernel writes to managed or pinned memory.\n",
            to);
    if (which == IDLE_BARRIERS)
        fputs("Some barriers follow another with no load in between, as when each tile has two.\n",
              to);
    if (which == GLOBAL_BYTES || which == CONSTANT_BYTES)
        fprintf(to, "The kernels touch arrays of %lu bytes in %s memory.\n", measure_of(p, which),
                which == GLOBAL_BYTES ? "global" : "constant");
    if (which == MOVED_BYTES && p->transferred_bytes > most) {
        fprintf(to, "Copies and memsets have %lu of the moved_bytes.\n", p->transferred_bytes);
        return NULL;
    }
    if (most == 0)
        return NULL;
    fprintf(to, "%s: this line has %lu of the %s.\n", sim_location_text(worst), most,
            measure_name(which));
    if (which == LOCAL_BYTES)
        fputs("An array stays in registers only if the compiler knows every index into it. So each "
              "loop\n"
              "over the array needs constant bounds, and must be unrolled.\n",
              to);
    return waste_at(p, which, worst);
}
