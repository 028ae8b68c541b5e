#include "exercises/submissions.h"

#include "exercises/confine.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "host/side_by_side.h"
#include "toolchain/days.h"

#include <stdlib.h>

submission *submissions_allocate(size_t count)
{
    return allocate_shared(count * sizeof(submission));
}

typedef struct {
    submission *all;
    const grader *with;
} grading;

/** Shared with the grading processes: one of them has met a failure of the machine. */
static bool *has_met_error;

static bool should_stop(void)
{
    return confine_is_interrupted() || *has_met_error;
}

static void stop_the_others(void)
{
    *has_met_error = true;
}

/** Runs in a process of its own. If that ends early, the submission keeps an error. */
static void grade_one(size_t number, const void *context)
{
    const grading *g = context;
    submission *s = &g->all[number];

    if (s->file.chars[0] == '\0')
        return;
    s->error = message_of("the process that graded it was ended");
    fail_into(s->error.chars, sizeof s->error);
    atexit(stop_the_others);
    submission_grade(s, g->with);
    s->error = (message){0};
}

/** A time is not graded, so an error only becomes the reason why there is none. */
static grade time_file(submission s, const grader *gpu)
{
    static submission *timed;

    if (timed == NULL)
        timed = submissions_allocate(1);
    *timed = s;
    side_by_side(message_of("Timing %s", from_current_folder(s.file.chars)).chars, 1, grade_one,
                 &(grading){timed, gpu}, NULL);
    return timed->error.chars[0] != '\0' ? (grade){.why = timed->error} : timed->grade;
}

static void time_in_turn(submission *all, size_t count, const grader *gpu)
{
    const exercise *timed = NULL;
    grade solution = {0};

    for (submission *s = all; s < all + count && !confine_is_interrupted(); s++) {
        if (!is_right(&s->grade))
            continue;

        const path ours = exercise_source(s->exercise);
        if (timed != s->exercise)
            solution = is_starter_file(ours.chars)
                           ? (grade){MISSING}
                           : time_file((submission){s->exercise, ours}, gpu);
        timed = s->exercise;
        s->solution = solution;
        s->timed = time_file(*s, gpu);
    }
}

static void require_all_graded(const submission *all, size_t count)
{
    progress_clear();
    if (confine_is_interrupted())
        fail(EXIT_MACHINE_FAILED, "interrupted; no grade was kept");
    for (const submission *s = all; s < all + count; s++)
        if (s->error.chars[0] != '\0')
            fail(EXIT_MACHINE_FAILED, "%s could not be graded: %s.\nNo grade was kept.",
                 from_current_folder(s->file.chars), s->error.chars);
}

void submissions_grade(submission *all, size_t count, const grader *simulator, const grader *gpu)
{
    grader_prepare(simulator);
    if (gpu != NULL)
        grader_prepare(gpu);
    scratch_path(); // The folder must be this process's, which outlives those that grade.
    has_met_error = allocate_shared(sizeof *has_met_error);
    confine_catch_interrupts();
    side_by_side("Grading", count, grade_one, &(grading){all, simulator}, should_stop);
    require_all_graded(all, count);
    if (gpu != NULL)
        time_in_turn(all, count, gpu);
    require_all_graded(all, count);
}
