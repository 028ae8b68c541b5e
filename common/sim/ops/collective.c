/**
 * @file
 * What the lanes of a warp do together: shuffles, votes, matches and reductions.
 *
 * The lanes of one mask may have arrived at different copies of the instruction, in the two sides
 * of a branch. So each lane's operands are those of the instruction at its own `pc`.
 */
#include "sim/ops/collective.h"

#include "sim/ops/decoder.h"
#include "sim/ops/lanewise.h"

enum { UP, DOWN, BUTTERFLY, INDEXED };
enum { ALL, ANY, UNIFORM, BALLOT };
enum { ADD, MINIMUM, MAXIMUM, AND, OR, XOR };
enum { NEGATES_A = 1 };

#define OPERAND(name, lane) (w->registers[instruction_at(w, lane)->name][lane])

/** The lane to read from, or -1 if it lies outside the lane's segment. */
static int shuffle_source(int mode, int lane, uint64_t b, uint64_t c)
{
    const int distance = (int)(b & 31), segment = (int)(c >> 8 & 31);
    const int first = lane & segment, bound = first | ((int)(c & 31) & ~segment);
    const int source = mode == UP          ? lane - distance
                       : mode == DOWN      ? lane + distance
                       : mode == BUTTERFLY ? lane ^ distance
                                           : first | (distance & ~segment);

    return (mode == UP ? source >= bound : source <= bound) ? source : -1;
}

/** For a whole warp at one instruction, which is nearly every shuffle. */
SIMD_FUNCTION static void shuffle_together(warp *w, const instruction *in)
{
    const int mode = in->mode;
    int sources[WARP_SIZE];
    warp_register values, has_source;

    FOR_ALL_LANES (lane)
        sources[lane] =
            shuffle_source(mode, lane, w->registers[in->b][lane], w->registers[in->c][lane]);
    FOR_ALL_LANES (lane) {
        values[lane] = w->registers[in->a][sources[lane] >= 0 ? sources[lane] : lane];
        has_source[lane] = sources[lane] >= 0;
    }
    write_register(w, in->d, values, ALL_LANES);
    write_register(w, in->second_d, has_source, ALL_LANES);
}

static void shuffle(warp *w, const instruction *in, lanes active)
{
    if (active == ALL_LANES && lanes_at(w, w->pc[0]) == ALL_LANES) {
        shuffle_together(w, in);
        return;
    }

    warp_register offered = {0};
    FOR_LANES (lane, active)
        offered[lane] = OPERAND(a, lane);
    FOR_LANES (lane, active) {
        const int source = shuffle_source(in->mode, lane, OPERAND(b, lane), OPERAND(c, lane));

        OPERAND(d, lane) = offered[source >= 0 ? source : (int)lane];
        OPERAND(second_d, lane) = source >= 0;
    }
}

bool is_shuffle(const instruction *in)
{
    return in->execute == shuffle;
}

int shuffle_source_of(const warp *w, unsigned lane)
{
    const int source = shuffle_source(instruction_at(w, lane)->mode, (int)lane, OPERAND(b, lane),
                                      OPERAND(c, lane));

    return source >= 0 ? source : (int)lane;
}

static void vote(warp *w, const instruction *in, lanes active)
{
    lanes yes = 0;

    FOR_LANES (lane, active)
        if (OPERAND(a, lane) != (instruction_at(w, lane)->flags & NEGATES_A))
            yes |= 1U << lane;

    const uint64_t outcomes[] = {[ALL] = yes == active,
                                 [ANY] = yes != 0,
                                 [UNIFORM] = yes == 0 || yes == active,
                                 [BALLOT] = yes};
    FOR_LANES (lane, active)
        OPERAND(d, lane) = outcomes[in->mode];
}

static void match(warp *w, const instruction *in, lanes active)
{
    lanes peers[WARP_SIZE] = {0};

    FOR_LANES (lane, active)
        FOR_LANES (other, active)
            if (extend(OPERAND(a, lane) ^ OPERAND(a, other), in->type) == 0)
                peers[lane] |= 1U << other;
    FOR_LANES (lane, active) {
        OPERAND(d, lane) = in->mode == ANY || peers[lane] == active ? peers[lane] : 0;
        OPERAND(second_d, lane) = peers[lane] == active;
    }
}

static void reduce(warp *w, const instruction *in, lanes active)
{
    uint64_t total = OPERAND(a, first_lane(active));

    FOR_LANES (lane, active & (active - 1)) {
        const uint64_t a = OPERAND(a, lane);
        const bool less = integer_less(a, total, in->type);

        total = (uint64_t[]){[ADD] = total + a,
                             [MINIMUM] = less ? a : total,
                             [MAXIMUM] = less ? total : a,
                             [AND] = total & a,
                             [OR] = total | a,
                             [XOR] = total ^ a}[in->mode];
    }
    FOR_LANES (lane, active)
        OPERAND(d, lane) = total;
}

/** `__syncwarp` is only the waiting, which every collective does. */
static void meet(warp *w, const instruction *in, lanes active)
{
    (void)w, (void)in, (void)active;
}

static void elect(warp *w, const instruction *in, lanes active)
{
    (void)in;
    FOR_LANES (lane, active) {
        OPERAND(d, lane) = first_lane(active);
        OPERAND(second_d, lane) = (int)lane == first_lane(active);
    }
}

LANEWISE(active_lanes, active)

static void take_mask(decoder *d)
{
    require(d, take(d, "sync") && d->in->mode != ABSENT);
    d->in->flow = FLOW_COLLECTIVE;
    d->in->mask = take_source(d, U32);
}

enum { SHUFFLE, VOTE, MATCH, REDUCE };

/** A destination, the values and the mask. The opcode's `mode` is one of the four above. */
static void decode_with_modes(decoder *d)
{
    static const char *const modes[] = {[SHUFFLE] = "up down bfly idx",
                                        [VOTE] = "all any uni ballot",
                                        [MATCH] = "all any",
                                        [REDUCE] = "add min max and or xor"};
    instruction *in = d->in;

    in->mode = take_one_of(d, modes[in->mode]);
    in->type = take_type(d);
    require(d, !is_float(in->type));
    take_destination_pair(d);
    in->a = in->execute == vote ? take_predicate(d, NEGATES_A) : take_source(d, in->type);
    if (is_shuffle(in)) {
        in->b = take_source(d, U32);
        in->c = take_source(d, U32);
    }
    take_mask(d);
}

static void decode_meet(decoder *d)
{
    require(d, take(d, "warp"));
    take_mask(d);
}

static void decode_elect(decoder *d)
{
    take_destination_pair(d);
    take_mask(d);
}

static void decode_active_lanes(decoder *d)
{
    take_type(d);
    take_plain_operands(d, 0);
}

const opcode collective_opcodes[] = {
    {"shfl", decode_with_modes, shuffle, SHUFFLE},
    {"vote", decode_with_modes, vote, VOTE},
    {"match", decode_with_modes, match, MATCH},
    {"redux", decode_with_modes, reduce, REDUCE},
    {"bar", decode_meet, meet},
    {"elect", decode_elect, elect},
    {"activemask", decode_active_lanes, active_lanes},
    {0},
};
