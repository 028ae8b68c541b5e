/**
 * @file
 * The core without the CUDA runtime: devices from bare PTX, and launches that take turns.
 */
#include "sim/api/devices.h"
#include "sim/api/launches.h"
#include "sim/api/limits.h"
#include "sim/api/modules.h"

#include <criterion/criterion.h>

/**
 * `add_up` gives each thread the sum of 0 .. laps - 1, which its neighbour has passed to it through
 * shared memory, and counts the threads in `threads_run`. `collide` lacks the barrier for that.
 */
#define PASS_SUMS(name, barrier)                                                            \
    ".visible .entry " name "(.param .u64 out, .param .u32 laps) {\n"                       \
    "  .reg .pred %p; .reg .b32 %r<9>; .reg .b64 %a<3>; .shared .align 4 .b8 tile[256];\n"  \
    "  ld.param.u32 %r0, [laps]; mov.u32 %r1, %tid.x; mov.u32 %r2, 0; mov.u32 %r3, 0;\n"    \
    "  and.b32 %r8, %r1, 1; setp.eq.u32 %p, %r8, 0; @%p bra LAP; add.u32 %r3, %r3, 0;\n"    \
    "LAP: add.u32 %r3, %r3, %r2; add.u32 %r2, %r2, 1; setp.lt.u32 %p, %r2, %r0;\n"          \
    "  @%p bra LAP;\n"                                                                      \
    "  mov.u32 %r4, tile; mad.lo.u32 %r5, %r1, 4, %r4; st.shared.u32 [%r5], %r3;\n" barrier \
    "  xor.b32 %r5, %r1, 32; mad.lo.u32 %r5, %r5, 4, %r4; ld.shared.u32 %r6, [%r5];\n"      \
    "  mov.u32 %r7, %ctaid.x; mad.lo.u32 %r7, %r7, 64, %r1; ld.param.u64 %a0, [out];\n"     \
    "  mad.wide.u32 %a1, %r7, 4, %a0; st.global.u32 [%a1], %r6;\n"                          \
    "  red.global.add.u32 [threads_run], 1; ret;\n}\n"

static const char ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                          ".visible .global .align 4 .u32 threads_run = 1000;\n"
                          ".visible .global .align 4 .u32 flag = 0;\n" //
    PASS_SUMS("add_up", "bar.sync 0;\n")                               //
    PASS_SUMS("collide", "")                                           //
    ".visible .entry await() { .reg .pred %p; .reg .b32 %r;\n"
    "AGAIN: ld.volatile.global.u32 %r, [flag]; setp.eq.u32 %p, %r, 0; @%p bra AGAIN; ret; }\n"
    ".visible .entry raise() { st.volatile.global.u32 [flag], 1; ret; }\n";

enum { BLOCKS = 5, THREADS = 64 };

typedef struct {
    device *device;
    loaded_module *module;
    sim_profile counted;
} bench;

static void set_up(bench *b, int arch)
{
    const char *error = "";

    *b = (bench){device_create(arch)};
    b->device->settings.keeps_reports = true;
    b->device->settings.profile = &b->counted;
    b->module = module_load(b->device, ptx, sizeof ptx, &error);
    cr_assert_not_null(b->module, "%s", error);
}

static void tear_down(bench *b)
{
    sim_profile_free(&b->counted);
    device_free(b->device);
}

static allocation *new_output(const bench *b)
{
    return heap_allocate(b->device, sizeof(uint32_t[BLOCKS][THREADS]), DEVICE_MEMORY);
}

/** In a stream of its own. */
static launch *start(const bench *b, const char *name, uint64_t out, uint32_t laps)
{
    const char *error = "";
    const kernel *k = module_kernel(b->module, name, &error);
    uint8_t arguments[16];

    cr_assert_not_null(k, "%s", error);
    kernel_pack_arguments(k, (void *[]){&out, &laps}, arguments);

    const launch_config config = kernel_configure(k, (launch_config){.grid_size = {BLOCKS, 1, 1},
                                                                     .block_size = {THREADS, 1, 1},
                                                                     .arguments = arguments});
    stream_order *stream = timeline_add_stream(&b->device->timeline, NON_BLOCKING_STREAM);
    cr_assert_eq(limits_check(k, &config).error, SIM_SUCCESS);
    return kernel_start(b->device, &config, operation_begin(stream, (operation){name}));
}

static void discard(launch *l)
{
    operation_end(l->operation);
    launch_free(l);
}

/** Advances both a little at a time until both have ended. Returns how often they took turns. */
static int interleave(launch *first, launch *second)
{
    int turns = 0;

    for (int ended = 0; ended < 2; turns++) {
        ended = launch_advance(first, 40) == LAUNCH_HAS_ENDED;
        ended += launch_advance(second, 25) == LAUNCH_HAS_ENDED;
    }
    discard(first);
    discard(second);
    return turns;
}

static void assert_sums(const allocation *out, uint32_t laps)
{
    for (int i = 0; i < BLOCKS * THREADS; i++)
        cr_assert_eq(((const uint32_t *)out->data)[i], laps * (laps - 1) / 2);
}

static uint32_t threads_run(const bench *b)
{
    return *(const uint32_t *)module_variable(b->module, "threads_run")->data;
}

Test(devices, two_run_interleaved_and_share_nothing)
{
    bench old, new;

    set_up(&old, 75);
    set_up(&new, 90);

    const allocation *old_out = new_output(&old), *new_out = new_output(&new);
    cr_assert_eq(old_out->address, new_out->address);
    cr_assert_gt(interleave(start(&old, "add_up", old_out->address, 100),
                            start(&new, "add_up", new_out->address, 7)),
                 50);
    assert_sums(old_out, 100);
    assert_sums(new_out, 7);
    for (bench *b = &old; b != NULL; b = b == &old ? &new : NULL) {
        cr_assert_null(b->device->reports.last_error, "%s", b->device->reports.last_error);
        cr_assert_eq(threads_run(b), 1000 + BLOCKS * THREADS);
        cr_assert_eq(b->counted.launch_count, 1);
        cr_assert_eq(sim_profile_total(&b->counted).of[BARRIERS], BLOCKS);
        tear_down(b);
    }
}

Test(devices, a_fault_ends_the_launches_of_its_own_device_only)
{
    bench broken, sound;

    set_up(&broken, 90);
    set_up(&sound, 90);

    const allocation *out = new_output(&sound);
    launch *bystander = start(&broken, "await", 0, 0);
    interleave(start(&broken, "add_up", out->address, 3), start(&sound, "add_up", out->address, 9));
    cr_assert_eq(broken.device->sticky_error, SIM_ILLEGAL_ADDRESS);
    cr_assert_eq(launch_advance(bystander, 1), LAUNCH_HAS_ENDED);
    cr_assert_eq(sound.device->sticky_error, SIM_SUCCESS);
    cr_assert_null(sound.device->reports.last_error);
    assert_sums(out, 9);
    discard(bystander);
    tear_down(&broken);
    tear_down(&sound);
}

/** The counts and the report of one launch, which pauses after every so many steps. */
static const char *outcome(const char *name, block_order order, uint64_t steps)
{
    const char *text = "";
    bench b;

    set_up(&b, 90);
    b.device->settings.order = order;
    b.device->settings.continues_after_hazards = true;

    launch *l = start(&b, name, new_output(&b)->address, 20);
    while (launch_advance(l, steps) != LAUNCH_HAS_ENDED) {
    }
    discard(l);
    for (counter which = 0; which < COUNTER_COUNT; which++)
        text = format("%s%lu ", text, sim_profile_total(&b.counted).of[which]);
    if (b.device->reports.last_error != NULL)
        text = format("%s%s", text, b.device->reports.last_error);
    tear_down(&b);
    return text;
}

Test(devices, pauses_change_no_count_and_no_report)
{
    for (block_order order = 0; order < ORDER_COUNT; order++) {
        const char *right = outcome("add_up", order, UINT64_MAX);
        const char *racy = outcome("collide", order, UINT64_MAX);

        cr_assert_not_null(strstr(racy, "race: "), "%s", racy);
        for (uint64_t steps = 1; steps < 500; steps = 3 * steps + 1) {
            cr_assert_str_eq(outcome("add_up", order, steps), right);
            cr_assert_str_eq(outcome("collide", order, steps), racy);
        }
    }
}

Test(devices, a_launch_waits_for_another_and_is_then_taken_up_again)
{
    bench b;

    set_up(&b, 90);

    launch *waiter = start(&b, "await", 0, 0), *raiser = start(&b, "raise", 0, 0);
    cr_assert_eq(launch_advance(waiter, UINT64_MAX), LAUNCH_IS_WAITING);
    cr_assert_eq(launch_advance(waiter, UINT64_MAX), LAUNCH_IS_WAITING);
    launch_finish(raiser);
    cr_assert_eq(launch_advance(waiter, UINT64_MAX), LAUNCH_HAS_ENDED);
    cr_assert_null(b.device->reports.last_error, "%s", b.device->reports.last_error);
    discard(waiter);
    discard(raiser);
    tear_down(&b);
}

Test(devices, launches_that_run_at_once_on_one_device_race_only_if_they_share_bytes)
{
    bench b;

    set_up(&b, 90);

    const allocation *first = new_output(&b), *second = new_output(&b), *both = new_output(&b);
    interleave(start(&b, "add_up", first->address, 30), start(&b, "add_up", second->address, 4));
    assert_sums(first, 30);
    assert_sums(second, 4);
    cr_assert_null(b.device->reports.last_error, "%s", b.device->reports.last_error);
    interleave(start(&b, "add_up", both->address, 30), start(&b, "add_up", both->address, 4));
    cr_assert_not_null(strstr(b.device->reports.last_error, "race between streams"));
    tear_down(&b);
}

Test(devices, a_launch_that_is_freed_before_its_end_is_not_counted)
{
    bench b;

    set_up(&b, 90);

    launch *l = start(&b, "add_up", new_output(&b)->address, 1000000);
    cr_assert_eq(launch_advance(l, 1000), LAUNCH_IS_PAUSED);
    cr_assert_lt(l->steps, 1010);
    discard(l);
    cr_assert_eq(b.counted.launch_count, 0);
    tear_down(&b);
}
