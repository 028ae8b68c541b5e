/**
 * @file
 * Strings of any length, also from another process, and the reading of nvcc's options.
 */
#include "driver/result.h"
#include "host/fail.h"
#include "host/isolate.h"
#include "host/process.h"
#include "toolchain/nvcc_options.h"

#include <criterion/criterion.h>
#include <string.h>

enum { LONG = 70000 };

static void fail_at_length(void *note)
{
    *(const char **)note = format("%*d", LONG, 1);
    fail(EXIT_FAILED, "%*d", LONG, 2);
}

Test(plumbing, long_strings_come_back_whole_from_a_process_that_fails)
{
    const char *note = NULL, *why = NULL;

    cr_assert_neq(isolate(fail_at_length, &note, sizeof note, &why), WORK_HAS_RETURNED);
    cr_assert(strlen(note) == LONG && note[LONG - 1] == '1');
    cr_assert(strlen(why) == LONG && why[LONG - 1] == '2');
}

Test(plumbing, a_row_keeps_its_long_texts_through_a_file_and_half_a_row_is_refused)
{
    FILE *file = scratch_file();
    result row;

    result_send(file, (result){.title = format("%*d", LONG, 3), .batch = 5, .note = "last"});
    fwrite(&(result){0}, sizeof row, 1, file);
    rewind(file);
    cr_assert(result_receive(file, &row));
    cr_assert(strlen(row.title) == LONG && row.batch == 5 && *row.step == '\0');
    cr_assert_str_eq(row.note, "last");
    cr_assert_not(result_receive(file, &row));
    fclose(file);
}

Test(plumbing, a_programs_output_and_its_arguments_have_no_limit)
{
    const char *output;
    words command = {0};

    WORDS_ADD(&command, "printf", "%100s");
    for (int i = 0; i < 200; i++)
        WORDS_ADD(&command, "x");
    cr_assert_eq(process_capture(command.at, &output), 0);
    cr_assert_eq(strlen(output), 20000);
}

Test(plumbing, nvccs_options_are_known_however_they_are_typed)
{
    const char *const *next =
        ARGUMENTS("a.cu", "--gpu-architecture", "sm_80", "-arch=sm_86", "-Xcompiler", "-O1", "-Ix",
                  "--output-file=p", "--device-c", "b.o", "-I");
    const char *found = "";

    for (nvcc_argument a; nvcc_next_argument(&next, &a);)
        found = format("%s%s:%s ", found, a.name != NULL ? a.name : "file", a.value);
    cr_assert_str_eq(found, "file:a.cu -arch:sm_80 -arch:sm_86 -Xcompiler:-O1 -Ix: -o:p -dc: "
                            "file:b.o -I: ");
}
