/**
 * @file
 * The `main` of the program that `./course check` builds from a student's file.
 *
 * Its argument is the source's path, and its channel a file that holds an ::attempt.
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
        mmap(NULL, sizeof *current, PROT_READ | PROT_WRITE, MAP_SHARED, CHANNEL_DESCRIPTOR, 0);
    if (current == MAP_FAILED)
        fail(EXIT_BAD_INPUT, "this program is for './course check' to start");
    close(CHANNEL_DESCRIPTOR);
    current->has_started = true;
    shortages = &current->shortages;
    examine_share_shortages();
    fail_into(current->grade.why.chars, sizeof current->grade.why.chars);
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
    examine(s, argv[argc - 1], &current->exercise, current->seeds, &current->grade);
    return EXIT_SUCCESS;
}
