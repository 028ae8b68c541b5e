/**
 * @file
 * `cp.async.bulk`, `cp.async.bulk.tensor` and their `cp.reduce` forms: the instructions of TMA. The
 * PTX manual has a section for each, under "Data Movement and Conversion Instructions".
 *
 * The operands are the destination, the source, a size unless one of those is a tensor, an
 * `mbarrier` if the destination is shared memory, and the blocks of a multicast.
 */
#include "sim/machine/addresses.h"
#include "sim/machine/mbarrier.h"
#include "sim/machine/rules.h"
#include "sim/machine/swizzle.h"
#include "sim/machine/tensor_map.h"
#include "sim/ops/dataflow.h"
#include "sim/ops/decoder.h"

enum { MULTICASTS = FIRST_FREE_FLAG, ONLY_READS = 2 * FIRST_FREE_FLAG };
enum { TILE_ALIGNMENT = 128 };

/** What a tensor map can fill with: a NaN in every type of 16 bits or more. */
enum { NAN_FILL = 0x7ff7 };

/** One thread at a copy's instruction. */
typedef struct {
    warp *warp;
    const instruction *in;
    unsigned lane;
} issuer;

#define FAULT(by, ...) fault((by).warp, (by).in, (by).lane, __VA_ARGS__)

static bool is_tensor_copy(const instruction *in)
{
    return in->vector_length > 0;
}

/** The generic address that the operand at `position` names. For a tensor, that is its map's. */
static uint64_t address_at(issuer by, size_t position, state_space space)
{
    const operand *o = &by.in->source->operands[position];

    o = o->kind == OPERAND_GROUP ? o->members : o;

    const uint64_t address = by.warp->registers[o->reg][by.lane] + o->offset;
    return space == SHARED ? SHARED_WINDOW + (uint32_t)address : address;
}

static void resolve_one(warp_access *a, issuer by, uint64_t address, access_kind kind,
                        unsigned bytes)
{
    access_begin(a, by.warp, by.in, 1U << by.lane, kind, bytes);
    access_aim(a, GENERIC, ZERO_REGISTER, address);
    access_resolve(a);
}

static tensor_map read_map(issuer by)
{
    const uint64_t address = address_at(by, by.in->space == SHARED, GENERIC);
    uint8_t bytes[TENSOR_MAP_BYTES];
    tensor_map map;
    warp_access a;

    if (window_of(address) == LOCAL_WINDOW || window_of(address) == SHARED_WINDOW)
        FAULT(by, SIM_ILLEGAL_ADDRESS,
              "this copy's tensor map lies in %s memory, where TMA cannot read it.\nDeclare the "
              "kernel's parameter as const __grid_constant__ CUtensorMap, and pass it on by "
              "pointer or reference. Otherwise each thread gets a copy of it.",
              window_of(address) == LOCAL_WINDOW ? "local" : "shared");
    if (address % TENSOR_MAP_ALIGNMENT != 0)
        FAULT(by, SIM_MISALIGNED_ADDRESS, "misaligned: a tensor map must lie at a multiple of %d.",
              TENSOR_MAP_ALIGNMENT);
    for (size_t done = 0; done < sizeof bytes; done += CHUNK_BYTES) {
        resolve_one(&a, by, address + done, READS, CHUNK_BYTES);
        memcpy(bytes + done, a.data[by.lane], CHUNK_BYTES);
    }
    memcpy(&map, bytes, sizeof map);
    if (map.mark != TENSOR_MAP_MARK)
        FAULT(by, SIM_ILLEGAL_INSTRUCTION,
              "this copy's tensor map is none that cuTensorMapEncodeTiled has made.\nCheck that "
              "call's result, and that the kernel gets the whole map.");
    if (map.rank != by.in->vector_length)
        FAULT(by, SIM_ILLEGAL_INSTRUCTION,
              "this copy has %u coordinates, and its tensor map %u dimensions.",
              by.in->vector_length, map.rank);
    return map;
}

static void read_corner(issuer by, const tensor_map *map, int32_t *corner)
{
    for (int d = 0; d < map->rank; d++) {
        corner[d] = (int32_t)by.warp->registers[by.in->vector[d]][by.lane];
        if (corner[d] < 0 && by.in->space == GLOBAL)
            FAULT(
                by, SIM_ILLEGAL_INSTRUCTION,
                "this stores a box at the coordinate %d. Only a load may start before its tensor.",
                corner[d]);
    }
    if ((int64_t)corner[0] * (map->type.bits / 8) % CHUNK_BYTES != 0)
        FAULT(by, SIM_ILLEGAL_INSTRUCTION,
              "misaligned: this box starts at element %d of a row, which is not a multiple of %d "
              "bytes.\nThe first coordinate is the one along a row, where elements are neighbours.",
              corner[0], CHUNK_BYTES);
}

/** Whether a tensor's elements can be combined in that way. ptxas checks that for other copies. */
static bool can_reduce(atomic_operation wanted, ptx_type type)
{
    if (is_float(type))
        return wanted == ATOMIC_ADD || (wanted <= ATOMIC_MAXIMUM && type.bits == 16);
    if (wanted >= ATOMIC_INCREMENT)
        return type.kind == UNSIGNED && type.bits == 32;
    return type.bits >= 32;
}

static void add_box(bulk_copy *copy, issuer by, uint64_t tile)
{
    const tensor_map map = read_map(by);
    int32_t corner[MAX_TENSOR_RANK] = {0};

    read_corner(by, &map, corner);
    if (tile % TILE_ALIGNMENT != 0)
        FAULT(by, SIM_MISALIGNED_ADDRESS,
              "misaligned: this copy's tile starts %lu bytes past a multiple of %d.\nDeclare the "
              "shared memory with __align__(%u), and put the tiles before the barriers and other "
              "small things.",
              tile % TILE_ALIGNMENT, TILE_ALIGNMENT,
              map.swizzle_bytes > 0 ? swizzle_period(map.swizzle_bytes) : TILE_ALIGNMENT);
    copy->work.bytes = tensor_box_bytes(&map);
    copy->work.swizzle_bytes = map.swizzle_bytes;
    // Boxes of fewer rows than the pattern has may be meant to fill one tile between them.
    if (map.swizzle_bytes > 0 && copy->work.bytes % swizzle_period(map.swizzle_bytes) == 0)
        swizzle_check_alignment(by.warp, by.in, by.lane, tile, map.swizzle_bytes);
    copy->fill = map.fills_with_nan ? NAN_FILL : 0;
    copy->rounds_to_tf32 = map.type.kind == TF32 && by.in->space == SHARED;
    copy->update.type = map.type.kind == TF32 ? (ptx_type){F32, 32} : map.type;
    copy->update.flushes_subnormals = map.flushes_subnormals;
    if (copy->reduces && !can_reduce(copy->update.operation, map.type))
        FAULT(by, SIM_ILLEGAL_INSTRUCTION,
              "this reduction does not exist for the type of its tensor map.");
    tensor_box_add_pieces(copy, &map, corner, tile);
}

static void add_range(bulk_copy *copy, issuer by, uint64_t to, uint64_t from)
{
    const uint32_t size = (uint32_t)by.warp->registers[by.in->c][by.lane];

    if (size % CHUNK_BYTES != 0 || size > MAX_SHARED_BYTES)
        FAULT(by, SIM_LAUNCH_FAILURE,
              "this bulk copy has %u bytes. Its size must be a multiple of %d, and fit into shared "
              "memory.",
              size, CHUNK_BYTES);
    if (from == 0)
        FAULT(by, SIM_ILLEGAL_ADDRESS, "null pointer: this bulk copy reads at address 0.");
    copy->work.bytes = size;
    for (uint32_t done = 0; done < size; done += CHUNK_BYTES)
        bulk_copy_add_piece(copy, to + done, from + done, CHUNK_BYTES);
}

/** Sets the copy's receiver and its `mbarrier`, which must be of the same block as `to`. */
static void find_mbarrier(async_work *work, issuer by, uint64_t to, uint64_t address)
{
    warp_access a;

    resolve_one(&a, by, address, UPDATES, sizeof(mbarrier));
    mbarrier_require_initialised(&a);
    work->mbarrier = a.data[by.lane];
    work->receiver = a.parts[0].extent.shared_by;
    work->phase = mbarrier_notes(work->receiver, work->mbarrier)->count;
    if (shared_owner(by.warp->block, (uint32_t)to) != work->receiver)
        FAULT(by, SIM_ILLEGAL_ADDRESS,
              "this copy's destination and its mbarrier belong to different blocks.\nThe barrier "
              "must be the receiver's: map both addresses with mapa.");
}

static void start_copy(issuer by, uint64_t to, uint64_t mbarrier_address, bool repeats_multicast)
{
    const instruction *in = by.in;
    const uint64_t from = address_at(by, 1, in->source_space);
    bulk_copy *copy = bulk_copy_create(by.warp, in, by.lane);

    copy->reduces = in->flags & IS_ATOMIC;
    copy->update = (atomic_update){in->mode, in->type, in->type.kind == F32};
    copy->work.repeats_multicast = repeats_multicast;
    if (in->space == SHARED)
        find_mbarrier(&copy->work, by, to, mbarrier_address);
    if (is_tensor_copy(in))
        add_box(copy, by, in->space == SHARED ? to : from);
    else
        add_range(copy, by, to, from);
    if (in->space == SHARED)
        mbarrier_notes(copy->work.receiver, copy->work.mbarrier)->started_bytes += copy->work.bytes;
    bulk_copy_start(copy);
}

static uint64_t in_block(uint64_t address, unsigned rank)
{
    return SHARED_WINDOW + shared_address_in_block((uint32_t)address, rank);
}

static void start_multicast(issuer by, uint64_t to, uint64_t mbarrier_address)
{
    const lanes ranks = (uint16_t)by.warp->registers[by.in->mask][by.lane];
    const unsigned blocks = by.warp->block->launch->blocks_per_cluster;

    if (ranks == 0 || ranks >> blocks != 0)
        FAULT(by, SIM_ILLEGAL_INSTRUCTION,
              "this multicast has the mask %#x, in a cluster of %u block%s.\nThe mask needs one "
              "bit for the rank of each receiver, and the launch needs clusters.",
              ranks, blocks, blocks == 1 ? "" : "s");
    FOR_LANES (rank, ranks)
        start_copy(by, in_block(to, rank), in_block(mbarrier_address, rank),
                   (int)rank != first_lane(ranks));
}

/** A whole warp may start the same store. All its copies write the same bytes, so one will do. */
static bool repeats_store(issuer by, unsigned first)
{
    if (by.in->space != GLOBAL || (by.in->flags & IS_ATOMIC) || by.lane == first)
        return false;
    FOR_OPERANDS (o, by.in)
        if (by.warp->registers[o->reg][by.lane] != by.warp->registers[o->reg][first])
            return false;
    return true;
}

static void start(warp *w, const instruction *in, lanes active)
{
    FOR_LANES (lane, active) {
        const issuer by = {w, in, lane};
        const uint64_t to = address_at(by, 0, in->space);
        const uint64_t mbarrier_address =
            in->space == SHARED ? address_at(by, is_tensor_copy(in) ? 2 : 3, SHARED) : 0;

        if (in->flags & MULTICASTS)
            start_multicast(by, to, mbarrier_address);
        else if (!repeats_store(by, first_lane(active)))
            start_copy(by, to, mbarrier_address, false);
    }
}

static void commit(warp *w, const instruction *in, lanes active)
{
    (void)in;
    FOR_LANES (lane, active)
        w->bulk_groups_committed[lane]++;
}

static void wait_for_groups(warp *w, const instruction *in, lanes active)
{
    bulk_copies_wait(w, active, in->mode, in->flags & ONLY_READS);
}

/** Takes `[address]`, or with a `rank` `[map, {coordinates}]`, whose coordinates go to `vector`. */
static void take_place(decoder *d, int rank)
{
    const operand *o = take_operand(d);

    if (rank == 0)
        require(d, o->kind == OPERAND_ADDRESS);
    else
        require(d, o->kind == OPERAND_GROUP && o->member_count == 1U + rank);
    for (int i = 1; i <= rank && !d->failed; i++)
        add_to_vector(d, &o->members[i], (ptx_type){SIGNED, 32});
}

/** 0 if the copy is not of a tensor. */
static int take_rank(decoder *d)
{
    if (!take(d, "tensor"))
        return 0;

    const int rank = 1 + take_one_of(d, "1d 2d 3d 4d 5d");
    require(d, rank > 0);
    take(d, "tile");
    return rank;
}

static void take_reduction(decoder *d, int rank)
{
    instruction *in = d->in;

    in->flags = IS_ATOMIC | IS_ORDERED | ACCUMULATES;
    in->scope = DEVICE_SCOPE;
    in->mode = take_one_of(d, ATOMIC_OPERATION_NAMES);
    require(d, in->mode != ABSENT);
    take(d, "noftz");
    if (rank == 0)
        in->type = take_type(d);
}

static void decode_copy(decoder *d)
{
    instruction *in = d->in;
    const int rank = take_rank(d);
    const bool loads = take(d, "mbarrier::complete_tx::bytes");

    require(d, take(d, "async") && take(d, "bulk") && (loads || take(d, "bulk_group")));
    in->is_async = true;
    in->flags = IS_STORE;
    in->type = U32;
    in->space = loads ? SHARED : GLOBAL;
    in->source_space = loads && take(d, "global") ? GLOBAL : SHARED;
    require(d, take_space(d) == SHARED);
    if (in->source_space == SHARED)
        require(d, take_space(d) == in->space);
    if (take(d, "reduce"))
        take_reduction(d, rank);
    take_place(d, loads ? 0 : rank);
    take_place(d, loads ? rank : 0);
    if (rank == 0)
        in->c = take_source(d, U32);
    if (loads)
        take_place(d, 0);
    if (take(d, "multicast::cluster")) {
        in->flags |= MULTICASTS;
        in->mask = take_source(d, (ptx_type){UNSIGNED, 16});
    }
    take_cache_policy(d);
}

static void decode_commit(decoder *d)
{
    require(d, take(d, "async") && take(d, "bulk") && take(d, "commit_group"));
}

static void decode_wait(decoder *d)
{
    require(d, take(d, "async") && take(d, "bulk") && take(d, "wait_group"));
    d->in->flags = take(d, "read") ? ONLY_READS : 0;
    d->in->mode = take_literal(d);
}

static void decode_prefetch(decoder *d)
{
    const int rank = take_rank(d);

    require(d, take(d, "async") && take(d, "bulk") && take(d, "prefetch") && take(d, "L2") &&
                   take(d, "global"));
    take_place(d, rank);
    if (rank == 0)
        take_source(d, U32);
    take_cache_policy(d);
}

const opcode bulk_copy_opcodes[] = {
    {"cp", decode_copy, start},
    {"cp", decode_commit, commit},
    {"cp", decode_wait, wait_for_groups},
    {"cp", decode_prefetch, do_nothing},
    {0},
};
