/**
 * @file
 * The `main` of the program that `./course check` builds from a submission.
 *
 * Its arguments are the submission's path, the exercise's ID and, for a custom problem, its folder.
 * It inherits a file that holds an ::attempt, open as ::CHANNEL_DESCRIPTOR.
 */
#include "exercises/confine.h"
#include "exercises/grader/examine.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static attempt *current;

/** Runs before the submission's constructors, so that they find the descriptor closed. */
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
    setvbuf(stdout, NULL, _IOLBF, 0); // A crash must not lose what the student has printed.
}

/** Runs once the simulator has its device, and before a constructor can ask the card's limits. */
__attribute__((constructor(102))) static void choose_card(void)
{
    if (current->uses_second_card)
        examine_use_card((int)current->exercise.second_card);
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
    current->exercise.id = argv[2]; // The attempt's pointers are valid only in `./course`.
    current->exercise.folder = argv[3];
    if (current->purpose == TO_GRADE)
        trial_note_failures_in(&current->grade.failed);
    if (current->purpose == TO_TRY_ADVICE)
        examine_advice(s, argv[1], &current->exercise, &current->grade);
    else if (current->purpose == TO_RECORD)
        examine_for_replay(s, argv[1], &current->exercise, &current->grade);
    else if (current->uses_second_card)
        examine_on_second_card(s, argv[1], &current->exercise, &current->grade);
    else
        examine(s, argv[1], &current->exercise, current->seeds, &current->grade);
    return EXIT_SUCCESS;
}
