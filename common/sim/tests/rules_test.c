/**
 * @file
 * The rules of docs/ptx_rules.md that take bare PTX to break, or whose breach would hang a card.
 */
#include "host/memory.h"
#include "sim/api/devices.h"
#include "sim/api/launches.h"
#include "sim/api/modules.h"

#include <criterion/criterion.h>

/** In a kernel of 64 threads, `%t` is the thread's index, and `%first` is true in warp 0. */
static const char frame[] =
    ".version 8.0\n.target sm_90\n.address_size 64\n"
    ".global .align 32 .b8 data[2048];\n"
    ".visible .entry k() {\n"
    ".reg .pred %%p, %%first; .reg .b32 %%t, %%r<8>; .reg .b64 %%a, %%token;\n"
    ".shared .align 8 .b64 bar; .shared .align 32 .b8 tile[2048];\n"
    "mov.u32 %%t, %%tid.x; setp.lt.u32 %%first, %%t, 32;\n%s\nret; }";

#define ONE_THREAD "setp.ne.u32 %p, %t, 0; @%p ret;"
#define INIT(count) ONE_THREAD "mbarrier.init.shared.b64 [bar], " count ";"
#define ARRIVE "mbarrier.arrive.shared.b64 %token, [bar];"
#define WAIT "AGAIN: mbarrier.try_wait.parity.shared.b64 %p, [bar], 0; @!%p bra AGAIN;"
#define EXPECT(bytes) "mbarrier.arrive.expect_tx.shared.b64 %token, [bar], " bytes ";"
#define BULK_COPY(bytes)                                                                       \
    "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [data], " bytes \
    ", [bar];"
#define LOAD_MATRIX \
    "wmma.load.a.sync.aligned.row.m16n16k16.f16 {%r0, %r1, %r2, %r3, %r4, %r5, %r6, %r7}, "

/** The kernel is `code` with `wrong` or with `right` in place of its `$`. */
static const struct {
    const char *code, *wrong, *right, *report;
} rules[] = {
    {"mov.u32 %r0, $; bar.sync %r0, 64;", "17", "15", "only the barriers 0 to 15"},
    {"mov.u32 %r0, $; bar.sync %r0;", "16", "1", "only the barriers 0 to 15"},
    {"shr.u32 %r0, %t, $; bar.sync %r0;", "5", "6", "at barrier 0, and block 0, thread 32 at"},
    {"bar.sync 1, $;", "48", "64", "is for 48 threads"},
    {"bar.arrive 1, $;", "0", "64", "is for 0 threads"},
    {"shr.u32 %r0, %t, $; bar.sync %r0, 32;", "4", "5", "another number or count than lane 0"},
    {"@%first bar.arrive 1, $; @!%first bar.sync 1, 64;", "32", "64", "has given it 32"},
    {"@%first bar.sync 1, 64; @!%first bar.sync 1, $;", "96", "64", "has given it 64"},
    {"@%first bar.arrive 1, $; @!%first bar.sync 1;", "96", "64", "has given it 96"},
    {"$ barrier.cluster.wait;", "", "barrier.cluster.arrive;", "has not arrived there"},
    {"barrier.cluster.arrive; $ barrier.cluster.arrive; barrier.cluster.wait;", "",
     "barrier.cluster.wait;", "a second time"},

    {"$ mbarrier.test_wait.parity.shared.b64 %p, [bar], 0;", "", INIT("1"), "not been initialised"},
    {"$" ARRIVE, "", INIT("1"), "not been initialised"},
    {INIT("1") "$" ARRIVE, "mbarrier.inval.shared.b64 [bar];", "", "has been invalidated"},
    {INIT("1") "$" ARRIVE, "st.shared.b64 [bar], 0;", "", "overwritten"},
    {INIT("$"), "0", "1", "a count of 0 arrivals"},
    {INIT("$"), "1048576", "1048575", "must be from 1 to 1048575"},
    {INIT("2") "mbarrier.arrive.shared.b64 %token, [bar], $;", "3", "2", "expects only 2 more"},
    {INIT("$") "mbarrier.arrive.noComplete.shared.b64 %token, [bar], 1;", "1", "2", ".noComplete"},
    {INIT("1") EXPECT("$"), "1048576", "1048575", "a count of 1048576 bytes"},
    {INIT("2") EXPECT("1048560") EXPECT("$"), "16", "15", "can count only to"},
    {INIT("$") ARRIVE WAIT, "2", "1", "Only 1 of its 2 arrivals"},
    {INIT("1") EXPECT("$") BULK_COPY("64") WAIT, "80", "64", "still expects 16 bytes"},
    {INIT("1") EXPECT("$") BULK_COPY("64") WAIT, "16", "64", "48 bytes more"},
    {ONE_THREAD "$ mbarrier.init.b64 [%a], 1;", "mov.u64 %a, data;", "cvta.shared.u64 %a, bar;",
     "needs an address in shared memory"},
    {INIT("4") "$ mbarrier.pending_count.b64 %r0, %token; setp.ne.u32 %p, %r0, 4; @%p trap;", "",
     "mbarrier.arrive.noComplete.shared.b64 %token, [bar], 1;", "needs the state"},

    {INIT("1") EXPECT("48") BULK_COPY("$") WAIT, "40", "48", "must be a multiple of 16"},
    {ONE_THREAD "cp.async.ca.shared.global [tile], [data], 8, $;", "12", "4", "told to read 12"},
    {ONE_THREAD "cp.async.ca.shared.global [tile], [data+$], 16, 4;", "4", "16", "misaligned"},
    {ONE_THREAD "cp.async.ca.shared.global.L2::cache_hint [tile], [data], 8, $ 1000;", "9,", "",
     "told to read 9"},
    {"ld.global.$.u32 %r0, [data];", "L1::evict_never", "L1::evict_last", "does not have"},

    {"mov.u64 %a, data; mad.wide.u32 %a, %t, $, %a;" LOAD_MATRIX "[%a], 16;", "32", "0",
     "another pointer"},
    {"mad.lo.u32 %r0, %t, $, 16;" LOAD_MATRIX "[data], %r0;", "8", "0", "another stride"},
    {LOAD_MATRIX "[data], $;", "8", "0", "a stride of 8 elements"},
    {LOAD_MATRIX "[data], $;", "20", "24", "misaligned"},
    {"setp.lt.u32 %p, %t, $; @%p " LOAD_MATRIX "[data], 16;", "48", "32", "not all lanes"},
    {"$ ldmatrix.sync.aligned.m8n8.x1.b16 {%r0}, [%a];", "mov.u64 %a, data;",
     "cvta.shared.u64 %a, tile;", "needs an address in shared memory"},

    {"cvta.shared.u64 %a, tile; ld$.u32 %r0, [%a];", ".global", "", "in global memory"},
    {ONE_THREAD "$ red.add.v2.f32 [%a], {%r0, %r1};", "cvta.shared.u64 %a, tile;",
     "mov.u64 %a, data;", "needs an address in global memory"},
    {"red.global.add.v4.f32 [data+$], {%r0, %r1, %r2, %r3};", "8", "16", "misaligned"},
    {"stacksave.u64 %token; alloca.u64 %a, 16; $ st.local.u32 [%a], 1;", "stackrestore.u64 %token;",
     "", "out of bounds"},
};

/** The kernel's report, or "" if it draws none. */
static const char *report_on(const char *code, const char *filling)
{
    const char *gap = strchr(code, '$'), *error = "";
    const char *ptx = format(frame, format("%.*s%s%s", (int)(gap - code), code, filling, gap + 1));
    device *d = device_create(90);

    d->settings.keeps_reports = true;

    loaded_module *m = module_load(d, ptx, strlen(ptx), &error);
    const kernel *k = m != NULL ? module_kernel(m, "k", &error) : NULL;
    cr_assert_not_null(k, "%s: %s", code, error);

    uint8_t no_arguments[1];
    const launch_config config = kernel_configure(k, (launch_config){.grid_size = {1, 1, 1},
                                                                     .block_size = {64, 1, 1},
                                                                     .arguments = no_arguments});
    stream_order *stream = timeline_add_stream(&d->timeline, NON_BLOCKING_STREAM);
    operation *o = operation_begin(stream, (operation){"k"});
    kernel_run(d, &config, o);
    operation_end(o);

    const char *report = or_empty(d->reports.last_error);
    device_free(d);
    return report;
}

Test(rules, each_is_reported_when_broken_and_silent_when_kept)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *broken = report_on(rules[i].code, rules[i].wrong);
        const char *kept = report_on(rules[i].code, rules[i].right);

        cr_expect_not_null(strstr(broken, rules[i].report), "%s\ndraws: %s", rules[i].code, broken);
        cr_expect_str_empty(kept, "%s\ndraws: %s", rules[i].code, kept);
    }
}
