/**
 * @file
 * The PTX reader, on text alone.
 */
#include "sim/ops/load.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static const char sample[] = ".version 8.0\n.target sm_86\n.address_size 64\n"
                             ".extern .shared .align 16 .b8 dynamic[];\n"
                             ".visible .entry k(.param .u8 c, .param .u64 .ptr .align 1 p) {\n"
                             "  .reg .pred %p<3>; .reg .b32 %r<4>;\n"
                             "  .shared .align 1 .b8 bytes[3]; .shared .align 8 .b8 words[8];\n"
                             "  .loc 1 7 0\n"
                             "  mov.u32 %r1, words;\n"     // 0
                             "  @%p1 bra ELSE;\n"          // 1
                             "  mov.u32 %r2, dynamic;\n"   // 2
                             "  bra.uni END;\n"            // 3
                             "ELSE: mov.u32 %r3, bytes;\n" // 4
                             "  @!%p2 bra ELSE;\n"         // 5
                             "  add.s32 %r3, %r3, -1;\n"   // 6
                             "END: ret;\n}\n"              // 7
                             ".file 1 \"caf\\303\\251.cu\"\n";

static module m;
static program p;

static bool build(const char *text, const char **error)
{
    arena_free(&p.memory);
    arena_free(&m.memory);
    return module_parse(&m, text, error) && m.function_count > 0 &&
           program_load(&p, &m, &m.functions[0], NULL, error);
}

Test(ptx, reconvergence_points_are_the_post_dominators_with_or_without_a_label)
{
    const char *error;

    cr_assert(build(sample, &error), "%s", error);
    cr_assert_eq(p.code[1].target, 4);
    cr_assert_eq(p.code[1].reconvergence_pc, 7);
    cr_assert_eq(p.code[5].reconvergence_pc, 6);
}

Test(ptx, layout_and_locations)
{
    const char *error;

    cr_assert(build(sample, &error), "%s", error);
    cr_assert_eq(m.target, 86);
    cr_assert_eq(p.routines[0].parameter_offsets[1], 8);
    cr_assert(p.shared[0].offset == 0 && p.shared[1].offset == 8 && p.shared[2].offset == 16);
    cr_assert_str_eq(p.statements[6].where.file, "café.cu");
    cr_assert_eq(p.statements[6].where.line, 7);
}

Test(ptx, damaged_text_is_read_or_refused_with_a_reason)
{
    size_t refused = 0;
    unsigned seed = 1;

    for (int trial = 0; trial < 3000; trial++) {
        char *text = strdup(sample);
        const char *error = "";

        for (int i = 0; i < 2; i++) {
            const size_t place = (size_t)rand_r(&seed) % (sizeof sample - 1);

            text[place] = sample[(size_t)rand_r(&seed) % sizeof sample];
        }
        if (!build(text, &error) && m.function_count > 0) {
            cr_assert_str_not_empty(error);
            refused++;
        }
        free(text);
    }
    cr_assert_gt(refused, 100);
}
