/**
 * @file
 * What a device has recorded for a replay, and which parts of that it keeps.
 *
 * Each block has a list of events. A long run would have more than a page can hold, so there are
 * two limits. A block that has too many events loses some from its middle, and keeps its start and
 * its end. A block that ends when the recording is full is dropped, unless it is *pinned*: a report
 * names it, or it was the last to write the watched address.
 */
#ifndef SIM_REPLAY_RECORDING_H
#define SIM_REPLAY_RECORDING_H

#include "sim/machine/access.h"

/** The most events of one block, and the most of all blocks that are not pinned. */
enum { MAX_REPLAY_EVENTS = 20000 };

/** Later reports are printed as ever, but the replay does not have them. */
enum { MAX_REPLAY_REPORTS = 4 };

typedef enum {
    EVENT_LINE, /**< The warp's lanes begin to run a source line. */
    EVENT_LOAD,
    EVENT_STORE,
    EVENT_ATOMIC,
    EVENT_COPY,  /**< An asynchronous copy names its destination. A store follows at the wait. */
    EVENT_FAULT, /**< An access that was refused. */
    EVENT_SHUFFLE,
    EVENT_WAIT,    /**< The lanes stop at a barrier. */
    EVENT_BARRIER, /**< The barrier opens. */
    EVENT_EXIT,
    EVENT_GAP, /**< Stands in for the events that the block has lost. */
} event_kind;

typedef struct {
    uint64_t time; /**< Numbers the events of all blocks, in the order in which they happened. */
    event_kind kind;
    unsigned warp;
    lanes active; /**< Of `EVENT_BARRIER`: one bit for each warp that the barrier lets go. */
    const instruction *in;
    unsigned array; /**< Of an access: the index in its block's `arrays`. */
    unsigned bytes; /**< For each lane. */
    /** Of an access of TMA or `wgmma`, whose lanes are pieces of memory: who has started it. */
    unsigned starting_lane;
    /**
     * For each active lane in turn: its offset in the array, or the lane that its shuffle reads.
     * The lanes' values follow, `bytes` for each. NULL in an event that moves no data.
     */
    int64_t *places;
} event;

typedef struct {
    uint64_t address; /**< Of shared memory: as the block that owns it sees it. */
    size_t bytes;
    const char *name; /**< NULL for an allocation that has none. */
    host_site *made_at;
    bool is_shared;
    uint64_t owner; /**< The number of the block whose shared memory it is. */
} recorded_array;

typedef struct {
    uint64_t launch, number;
    launch_config config;
    event *events;
    recorded_array *arrays;
    size_t event_count, array_count;
    bool has_ended;
    bool is_reported, is_suspected; /**< A suspicion pins the block until its launch ends. */
} recorded_block;

typedef struct {
    uint64_t block;
    unsigned thread;
    const instruction *in; /**< NULL if there is no such thread. */
} recorded_thread;

typedef struct {
    const char *text;
    uint64_t time, launch, address;
    const instruction *code; /**< Of the launch's kernel. */
    recorded_thread who, rival;
} recorded_report;

/** A copy between the host's ordinary memory and the device's, in either direction. */
typedef struct {
    uint64_t host, device;
    size_t bytes;
} recorded_copy;

enum { MAX_REPLAY_COPIES = 64 };

typedef struct {
    recorded_block **blocks; /**< In the order in which they started. */
    size_t block_count, event_count;
    size_t trims_at; /**< The `event_count` at which the next trim is due. */
    uint64_t time, launch_count, dropped_blocks;
    const recorded_block *last_writer; /**< Of the watched address. */
    recorded_report reports[MAX_REPLAY_REPORTS];
    size_t report_count;
    /** The first ones. They tell the page which array on the device stands for one of the host's.
     */
    recorded_copy copies[MAX_REPLAY_COPIES];
    size_t copy_count;
} recording;

recording *recording_of(device *d);

void recording_clear(recording *r);

recorded_block *recording_add_block(recording *r, const block *b);

/** The block of the latest launch that has that number, or NULL if it has been dropped. */
recorded_block *recording_find_block(const recording *r, uint64_t number);

/** Appends an event, and sets its time. The pointer is valid until the block's next event. */
event *recording_add_event(recording *r, recorded_block *b, event e);

void recording_add_copy(recording *r, recorded_copy copy);

/** Drops blocks that have ended and are not pinned, the newest first, while it is too full. */
void recording_trim(recording *r);

/** A trim visits every block, so this one waits until many events have been added since the last.
 */
static inline void recording_trim_if_due(recording *r)
{
    if (r->event_count >= r->trims_at)
        recording_trim(r);
}

/** The index of the array among the block's, to which it is added if it is new. */
unsigned recorded_array_index(recorded_block *b, const extent *e);

/** An address without the bits that name a block of the cluster. */
uint64_t recorded_address(uint64_t address);

static inline uint8_t *values_of(const event *e)
{
    return (uint8_t *)(e->places + lane_count(e->active));
}

#endif
