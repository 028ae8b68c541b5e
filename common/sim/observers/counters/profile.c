#include "sim/public/profile.h"

#include <stdlib.h>
#include <string.h>

counts sim_profile_total(const sim_profile *p)
{
    counts total = {{0}};

    for (size_t i = 0; i < p->launch_count; i++)
        counts_add(&total, &p->launches[i].counts);
    return total;
}

const sim_waste *sim_profile_worst_line(const sim_profile *p)
{
    const sim_waste *worst = NULL;

    for (size_t i = 0; i < p->line_count; i++) {
        const sim_waste *line = &p->lines[i];

        if (worst == NULL || line->excess > worst->excess ||
            (line->excess == worst->excess && line->spent > worst->spent))
            worst = line;
    }
    return worst;
}

void sim_profile_free(sim_profile *p)
{
    free(p->launches);
    free(p->sites);
    free(p->lines);
    free(p->accesses);
    free(p->transfers);
    free(p->arrays);
    *p = (sim_profile){0};
}

bool sim_adds_floats(const char *opcode)
{
    const char *type = strrchr(opcode, '.');

    return type != NULL && (starts_with(type, ".f") || starts_with(type, ".bf")) &&
           (starts_with(opcode, "add.") || starts_with(opcode, "sub.") ||
            starts_with(opcode, "fma.") || starts_with(opcode, "mad."));
}

bool sim_multiplies_matrices(const char *opcode)
{
    return starts_with(opcode, "mma.") || starts_with(opcode, "wmma.mma.") ||
           starts_with(opcode, "wgmma.mma_async");
}
