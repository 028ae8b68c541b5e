#include "handout/finished_kernels.h"

#include "driver/step_id.h"
#include "exercises/includes.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/process.h"
#include "toolchain/source.h"
#include "toolchain/user_program.h"

#include <stdlib.h>
#include <string.h>

static const char *header_of(const char *kernel)
{
    return format("%s/common/kernels/%s.cuh", course_root(), kernel);
}

/** A finished kernel answers the exercises of its track, on its day and on all earlier days. */
static bool is_withheld(const edition *e, const char *kernel)
{
    const char *solved = step_solved_by(header_of(kernel));

    for (size_t i = 0; i < e->exercise_count && solved != NULL; i++) {
        const char *id = e->exercises[i]->id;

        if (strcmp(name_of(folder_of(id)), name_of(folder_of(solved))) == 0 &&
            strcmp(day_of(id), day_of(solved)) <= 0)
            return true;
    }
    return false;
}

static bool has_match(const char *pattern, const char *file_or_folder)
{
    return process_run(ARGUMENTS("grep", "-rqE", "--", pattern, file_or_folder)) == 0;
}

bool needs_withheld_kernel(const edition *e, const char *step_file)
{
    return (is_withheld(e, "multipass_fwt") && has_match("multipass_fwt::", step_file)) ||
           (is_withheld(e, "block_fwt") &&
            has_match("block_fwt::transform|namespace block_fwt", step_file));
}

/** Writes block_fwt.cuh with the kernel's source replaced by a call into compiled/launch.c. */
static void write_declarations(const edition *e)
{
    const source s = source_read(header_of("block_fwt"));
    const size_t first = source_find(&s, 0, "namespace block_fwt"),
                 last = source_find(&s, first, "} // namespace");
    FILE *file = edition_create(e, "common/kernels/block_fwt.cuh");

    for (size_t i = 0; i < s.count; i++) {
        if (i == first)
            fputs("// The kernel is the answer to day 16's exercises, so this edition has it only "
                  "compiled.\n"
                  "extern \"C\" void launch_compiled_block_fwt(fwt_job job);\n\n"
                  "namespace block_fwt\n{\n"
                  "static inline void launch(fwt_job job)\n{\n    "
                  "launch_compiled_block_fwt(job);\n}\n",
                  file);
        if (i < first || i >= last)
            fprintf(file, "%s\n", s.lines[i]);
    }
    edition_close(file);
}

/** Compiles day 16's kernel to PTX, for the oldest card and toolkit that a student may have. */
static void write_ptx(const edition *e)
{
    const char *folder = scratch_folder(), *wrapper = format("%s/block_fwt.cu", folder),
               *compiled = format("%s/block_fwt.ptx", folder);

    wrapper_write(wrapper, "kernels/block_fwt.cuh");
    if (process_run(ARGUMENTS(getenv("CUDACXX"), "-ptx", "-arch=compute_75", COURSE_DIALECT, "-I",
                              format("%s/common", course_root()), wrapper, "-o", compiled)) != 0)
        fail_machine("cannot compile day 16's kernel for the handout");

    const source s = source_read(compiled);
    FILE *file = edition_create(e, "common/kernels/compiled/block_fwt.ptx");
    for (size_t i = 0; i < s.count; i++)
        fprintf(file, "%s\n", starts_with(s.lines[i], ".version ") ? ".version 8.0" : s.lines[i]);
    edition_close(file);
}

void finished_kernels_write(const edition *e)
{
    // Each may include those after it.
    static const char *const kernels[] = {"multipass_fwt", "block_fwt", "butterflies", "wgmma",
                                          "tma",           "mbarrier",  "async_tiles"};

    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        if (!has_match(format("^#include \"kernels/%s.cuh\"", kernels[i]), e->folder))
            continue;
        if (!is_withheld(e, kernels[i])) {
            edition_copy(e, course_root(), format("common/kernels/%s.cuh", kernels[i]), ".");
        } else if (strcmp(kernels[i], "block_fwt") == 0) {
            write_declarations(e);
            write_ptx(e);
            edition_copy(e, course_root(), "common/kernels/compiled/*", ".");
        } else {
            fail(EXIT_BAD_INPUT,
                 "an exercise of yours includes %s.cuh, which answers others of this handout. Hand "
                 "them out apart",
                 kernels[i]);
        }
    }
}
