/**
 * @file
 * Reading a track's exercises.txt, as an instructor may have written and saved it.
 */
#include "exercises/catalogue.h"
#include "host/isolate.h"
#include "host/memory.h"
#include "support/files.h"

TestSuite(catalogue, .init = enter_scratch_folder, .fini = remove_scratch_folder);

static void read_first(void *first)
{
    static exercise *list;
    size_t count = 0;

    catalogue_read("exercises.txt", "day16/fwt", &list, &count);
    *(exercise *)first = list[0];
}

Test(catalogue, every_field_is_read_whatever_the_line_ends)
{
    exercise e;
    const char *why;

    write_text("exercises.txt",
               "\xef\xbb\xbf# A comment.\r\n[07] \r\ntask: One: two\r\n\tthree.\r\n\r\n"
               "counted: 4x2^12\r\ntimed:64x3x5\r\n# Another.\r\nsizes: 1x2..3x4\r\n"
               "types: float16  bfloat16\r\nerror: 4e-3\r\nkept_bits: 11\r\nonly_sums: no\r\n"
               "frees_memory: yes\r\ngoal: launches <= 1\r\nguard: shuffles >= 3");
    cr_assert_eq(isolate(read_first, &e, sizeof e, &why), WORK_HAS_RETURNED, "%s", why);
    cr_assert_str_eq(e.id, "day16/fwt/07");
    cr_assert_str_eq(e.task, "One: two\nthree.\n");
    cr_assert_str_eq(problem_text(e.counted), "4 vectors of N = 12");
    cr_assert_str_eq(size_option(e.timed), "64x3x5");
    cr_assert(e.smallest.size[1] == 2 && e.largest.size[0] == 3);
    cr_assert_eq(e.types, TYPE(FLOAT16) | TYPE(BFLOAT16));
    cr_assert(e.error == 4e-3 && e.kept_bits == 11 && !e.only_sums && e.frees_memory);
    cr_assert(e.goal[0].of == LAUNCHES && e.goal[0].limit == 1);
    cr_assert(!e.goal[0].is_floor && !e.goal[0].is_hidden);
    cr_assert(e.goal[1].of == SHUFFLES && e.goal[1].is_floor && e.goal[1].is_hidden &&
              !e.goal[2].is_set);
}

Test(catalogue, a_mistake_is_named_with_its_line)
{
#define WHOLE "[01]\ntask: A.\ncounted: 8\ntimed: 8\ngoal: launches <= 1\n"
#define GOAL "goal: threads <= 9\n"
#define TEN_GOALS GOAL GOAL GOAL GOAL GOAL GOAL GOAL GOAL GOAL GOAL
    static const char *const cases[][2] = {
        {"task: A.\n", ":1: a section must start"},
        {"[01]\ntask: A.\n", ":1: an exercise needs"},
        {WHOLE "[01]\n", ":6: a section must start"},
        {WHOLE "gaol: launches <= 1\n", ":6: there is no such field"},
        {WHOLE "launches <= 1\n", ":6: this is no line"},
        {WHOLE "goal: launch <= 1\n", ":6: there is no such measure"},
        {WHOLE "goal: threads <= 1,000\n", ":6: a bound's number"},
        {WHOLE TEN_GOALS TEN_GOALS TEN_GOALS, ":35: there can be 30"},
        {WHOLE "best: launches <= 1\n", ":6: there is no such field"},
        {WHOLE "guard: shuffles > 1\n", ":6: a bound is a measure"},
        {WHOLE "counted: 8x\n", ":6: counted takes"},
        {WHOLE "timed: 1x2x3x4\n", ":6: timed takes"},
        {WHOLE "sizes: 2-13\n", ":6: sizes takes"},
        {WHOLE "types: half\n", ":6: types takes"},
        {WHOLE "error: 0,004\n", ":6: error takes"},
        {WHOLE "only_sums: true\n", ":6: only_sums takes yes or no"},
    };
    exercise e;
    const char *why;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_text("exercises.txt", cases[i][0]);
        cr_assert_neq(isolate(read_first, &e, sizeof e, &why), WORK_HAS_RETURNED, "%s",
                      cases[i][0]);
        assert_contains(why, cases[i][1]);
    }
}
