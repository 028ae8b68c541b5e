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
    const grader *simulator;
} grading;

static void grade_one(size_t number, const void *context)
{
    const grading *g = context;
    submission *s = &g->all[number];

    if (s->file.chars[0] == '\0')
        return;
    s->grade.why = message_of("the process that graded it was ended");
    submission_grade(s, g->simulator);
}

static void time_in_turn(submission *all, size_t count, const grader *gpu)
{
    const exercise *timed = NULL;
    grade solution = {0};

    for (submission *s = all; s < all + count && !confine_is_interrupted(); s++) {
        if (!is_right(&s->grade))
            continue;
        progress("Timing %s", from_current_folder(s->file.chars));
        const path ours = exercise_source(s->exercise);
        if (timed != s->exercise)
            solution = is_starter_file(ours.chars) ? (grade){MISSING}
                                                   : submission_time(s->exercise, ours.chars, gpu);
        timed = s->exercise;
        s->solution = solution;
        s->timed = submission_time(s->exercise, s->file.chars, gpu);
    }
}

void submissions_grade(submission *all, size_t count, const grader *simulator, const grader *gpu)
{
    grader_prepare(simulator);
    if (gpu != NULL)
        grader_prepare(gpu);
    scratch_path(); // The folder must be this process's, which outlives those that grade.
    confine_catch_interrupts();
    side_by_side("Grading", count, grade_one, &(grading){all, simulator}, confine_is_interrupted);
    if (gpu != NULL)
        time_in_turn(all, count, gpu);
    progress_clear();
    if (confine_is_interrupted())
        fail(EXIT_FAILED, "interrupted; no grade was kept");
}
