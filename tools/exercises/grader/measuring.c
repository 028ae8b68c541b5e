#include "exercises/grader/measuring.h"

#include <stdlib.h>
#include <string.h>

static bool adds_floats(const char *name)
{
    const char *type = strrchr(name, '.');

    return type != NULL && (starts_with(type, ".f") || starts_with(type, ".bf")) &&
           (starts_with(name, "add.") || starts_with(name, "sub.") || starts_with(name, "fma.") ||
            starts_with(name, "mad."));
}

/** The bytes of one lane's load or store, from the end of its opcode: 16 for `ld.local.v4.f32`. */
static uint64_t bytes_of_lane(const char *opcode)
{
    const uint64_t count = strstr(opcode, ".v2.") != NULL   ? 2
                           : strstr(opcode, ".v4.") != NULL ? 4
                                                            : 1;

    return count * strtoul(strrchr(opcode, '.') + strlen(".f"), NULL, 10) / 8;
}

/** Local memory and textures lie in the device's memory too, though they count no sectors. */
static uint64_t moved_bytes(const sim_site *s)
{
    enum { SECTOR_BYTES = 32, ATOMIC_BYTES = 8, TEXEL_BYTES = 4 };
    const uint64_t *of = s->counts.of;

    if (starts_with(s->opcode, "ld.local.") || starts_with(s->opcode, "st.local."))
        return of[ACTIVE_LANES] * bytes_of_lane(s->opcode);
    if (starts_with(s->opcode, "tex."))
        return of[ACTIVE_LANES] * TEXEL_BYTES;
    return SECTOR_BYTES * of[GLOBAL_SECTORS] + ATOMIC_BYTES * of[GLOBAL_ATOMICS];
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
    case FLOAT_ADDITIONS: return adds_floats(s->opcode) ? of[ACTIVE_LANES] : 0;
    case SHUFFLES: return starts_with(s->opcode, "shfl.") ? instructions : 0;
    case MATRIX_PRODUCTS:
        return starts_with(s->opcode, "mma.") || starts_with(s->opcode, "wmma.mma.") ? instructions
                                                                                     : 0;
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

/** What one launch adds to a measure for which is_of_launches() holds. */
static uint64_t share_of_launch(const sim_launch *l, measure which)
{
    return which == THREADS        ? volume(l->grid_size) * volume(l->block_size)
           : which == BUSIEST_WARP ? l->busiest_warp
                                   : 1;
}

static bool is_of_launches(measure which)
{
    return which == LAUNCHES || which == THREADS || which == BUSIEST_WARP;
}

/** A measure's sum over one kernel's launches, or over all launches if `kernel` is NULL. */
static uint64_t total_of_launches(const sim_profile *p, measure which, const char *kernel)
{
    uint64_t total = 0;

    for (const sim_launch *l = p->launches; l < p->launches + p->launch_count; l++)
        if (kernel == NULL || l->kernel == kernel)
            total += share_of_launch(l, which);
    return total;
}

uint64_t measure_of(const sim_profile *p, measure which)
{
    if (which == COPIED_BYTES)
        return p->copied_bytes;
    if (which == UPLOADED_BYTES)
        return p->uploaded_bytes;
    if (which == DOWNLOADED_BYTES)
        return p->downloaded_bytes;
    if (which == MOVED_BYTES)
        return total_of(p, which, NULL) + p->transferred_bytes;
    return is_of_launches(which) ? total_of_launches(p, which, NULL) : total_of(p, which, NULL);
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
    if (which == MOVED_BYTES && p->transferred_bytes > most) {
        fprintf(to, "Copies and memsets have %lu of the moved_bytes.\n", p->transferred_bytes);
        return NULL;
    }
    if (most == 0)
        return NULL;
    fprintf(to, "%s: this line has %lu of the %s.\n", sim_location_text(worst), most,
            measure_name(which));
    return waste_at(p, which, worst);
}
