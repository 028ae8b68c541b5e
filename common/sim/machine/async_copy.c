#include "sim/machine/async_copy.h"

#include "host/memory.h"
#include "sim/machine/report.h"
#include "sim/machine/rules.h"

typedef struct pending_copy {
    const instruction *in;
    unsigned lane, group;
    uint64_t destination;
    uint8_t data[16];
} pending_copy;

/** Reads `bytes` bytes at `start`, in each lane whose length covers them and is at most `most`. */
static void read_piece(warp *w, const instruction *in, lanes active, unsigned start, unsigned bytes,
                       uint32_t most, uint8_t data[][16])
{
    lanes these = 0;
    warp_access a;

    FOR_LANES (lane, active) {
        const uint32_t length = (uint32_t)w->registers[in->c][lane];

        these |= (lanes)(start + bytes <= length && length <= most) << lane;
    }
    if (these == 0)
        return;
    access_begin(&a, w, in, these, READS, bytes);
    access_aim(&a, GLOBAL, in->b, in->second_offset + start);
    access_resolve(&a);
    require_spaces(&a, spaces_reached_through(GLOBAL));
    access_finish(&a);
    FOR_LANES (lane, these)
        memcpy(data[lane] + start, a.data[lane], bytes);
}

/** A copy that reads only a part of its size goes byte by byte, but must be aligned all the same.
 */
static void check_source_sizes(const warp *w, const instruction *in, lanes active)
{
    const unsigned size = in->mode;

    FOR_LANES (lane, active) {
        const uint32_t length = (uint32_t)w->registers[in->c][lane];

        if (length > size)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this cp.async of %u bytes is told to read %u.\nClamp the source's size to the "
                  "range from 0 to %u. The rest is filled with zeros.",
                  size, length, size);
        if (length > 0 && length < size && (w->registers[in->b][lane] + in->second_offset) % size)
            fault(w, in, lane, SIM_MISALIGNED_ADDRESS,
                  "misaligned: the source of a cp.async of %u bytes must be at a multiple of %u, "
                  "even if it reads only %u.",
                  size, size, length);
    }
}

void async_copy_start(warp *w, const instruction *in, lanes active)
{
    uint8_t data[WARP_SIZE][16] = {{0}};
    warp_access to;

    check_source_sizes(w, in, active);
    // A lane that reads only a part may be at the very end of its array: it goes byte by byte.
    read_piece(w, in, active, 0, in->mode, UINT32_MAX, data);
    for (int byte = 0; byte + 1 < in->mode; byte++)
        read_piece(w, in, active, byte, 1, in->mode - 1, data);
    access_operand(&to, w, in, active, RESERVES, in->mode);
    access_finish(&to);
    FOR_LANES (lane, active) {
        pending_copy *copy = APPEND(w->copies, w->copy_count);

        *copy = (pending_copy){in, lane, w->groups_committed[lane], to.addresses[lane]};
        memcpy(copy->data, data[lane], sizeof copy->data);
    }
}

void async_copy_commit(warp *w, const instruction *in, lanes active)
{
    (void)in;
    FOR_LANES (lane, active)
        w->groups_committed[lane]++;
}

static void land(warp *w, const pending_copy *copy)
{
    warp_access a;

    access_begin(&a, w, copy->in, 1U << copy->lane, LANDS, copy->in->mode);
    access_aim(&a, GENERIC, ZERO_REGISTER, copy->destination);
    access_resolve(&a);
    access_finish(&a);
    memcpy(a.data[copy->lane], copy->data, a.bytes);
    w->block->launch->writes++;
}

/** Lands each lane's committed groups, but for its `groups_left` newest. NULL lands every copy. */
static void land_groups(warp *w, lanes active, const uint64_t *groups_left)
{
    size_t kept = 0;

    for (size_t i = 0; i < w->copy_count; i++) {
        const pending_copy copy = w->copies[i];

        if ((active >> copy.lane & 1) &&
            (groups_left == NULL ||
             copy.group + groups_left[copy.lane] < w->groups_committed[copy.lane]))
            land(w, &copy);
        else
            w->copies[kept++] = copy;
    }
    w->copy_count = kept;
}

void async_copy_wait(warp *w, const instruction *in, lanes active)
{
    land_groups(w, active, w->registers[in->a]);
}

void async_copy_land_all(warp *w, lanes active)
{
    land_groups(w, active, NULL);
}
