/**
 * @file
 * The `main` of the program that `./course check` builds from a student's file.
 *
 * Its arguments are the source's path, the exercise's ID and, for an instructor's problem, its
 * folder. Its channel is a file that holds an ::attempt.
 */
#include "exercises/confine.h"
#include "exercises/grader/examine.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static attempt *current;

/** Runs before the student's own constructors, which so never see the channel. */
__attribute__((constructor(101))) static void open_channel(void)
{
    current =
        mmap(NULL, ATTEMPT_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_DESCRIPTOR, 0);
    if (current == MAP_FAILED)
        fail(EXIT_BAD_INPUT, "this program is for './course check' to start");
    close(CHANNEL_DESCRIPTOR);
    current->address = (uintptr_t)current;
    format_into(text_pool_at(current->texts, ATTEMPT_FILE_BYTES - sizeof *current));
    current->has_started = true;
    shortages = &current->shortages;
    examine_share_shortages();
    fail_into(&current->grade.why);
    setvbuf(stdout, NULL, _IOLBF, 0); // What it prints before a crash is what the student needs.
}

int main(int argc, char **argv)
{
    size_t count;
    const step *s = step_list(&count);

    if (count != 1)
        fail(
            EXIT_FAILED,
            "it has %zu steps, and must have one. Keep the starter's last line, the one with _STEP",
            count);
    (void)argc;
    current->exercise.id = argv[2]; // The pointers in the file are the tool's.
    current->exercise.folder = argv[3];
    examine(s, argv[1], &current->exercise, current->seeds, &current->grade);
    return EXIT_SUCCESS;
}
