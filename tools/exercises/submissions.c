#include "exercises/submissions.h"

#include "exercises/confine.h"
#include "host/fail.h"
#include "host/memory.h"
#include "host/progress.h"
#include "host/side_by_side.h"
#include "toolchain/days.h"
#include "toolchain/system_files.h"

#include <stdlib.h>
#include <unistd.h>

submission *submissions_allocate(size_t count)
{
    return allocate_shared(count * sizeof(submission));
}

typedef struct {
    submission *all;
    const grader *with;
} grading;

/** In shared memory: whether any grading process has met a failure of the machine. */
static bool *has_met_error;

static bool should_stop(void)
{
    return confine_is_interrupted() || *has_met_error;
}

/** For the texts that the grading processes hand back. */
static text_pool *shared_texts;

/** In a grading process: its submission, and the message that fail() leaves. */
static submission *being_graded;
static const char *failure;
static pid_t grading_process;

static void hand_back_failure(void)
{
    if (getpid() != grading_process) // Its children inherit this handler.
        return;
    being_graded->error = text_pool_copy(shared_texts, failure);
    *has_met_error = true;
}

/** Runs in a child process. The error is set first, so that it remains if the child is killed. */
static void grade_one(size_t number, const void *context)
{
    const grading *g = context;
    submission *s = &g->all[number];

    if (!has_text(s->file) || s->grade.outcome == MISSING)
        return;

    submission graded = *s;
    s->error = failure = "the process that graded it was ended";
    being_graded = s;
    grading_process = getpid();
    fail_into(&failure);
    atexit(hand_back_failure);
    submission_grade(&graded, g->with);
    for (const char ***text = GRADE_TEXTS(graded.grade); *text != NULL; text++)
        **text = text_pool_copy(shared_texts, **text);
    graded.output = text_pool_copy(shared_texts, graded.output);
    graded.estimate.bars = text_pool_copy(shared_texts, graded.estimate.bars);
    graded.estimate.doubt = text_pool_copy(shared_texts, graded.estimate.doubt);
    *s = graded;
}

/** Times a submission. Times are not graded, so an error is only reported in place of the time. */
static grade time_file(submission s, const grader *gpu)
{
    static submission *timed;

    if (timed == NULL)
        timed = submissions_allocate(1);
    *timed = s;
    side_by_side(format("Timing %s", from_current_folder(s.file)), 1, grade_one,
                 &(grading){timed, gpu}, NULL);
    return has_text(timed->error) ? (grade){.why = timed->error} : timed->grade;
}

static void time_in_turn(submission *all, size_t count, const grader *gpu)
{
    const exercise *timed = NULL;
    grade solution = {0};

    for (submission *s = all; s < all + count && !confine_is_interrupted(); s++) {
        if (!is_right(&s->grade))
            continue;

        const char *solution_file = exercise_source(s->exercise);
        if (timed != s->exercise)
            solution = is_starter_file(solution_file)
                           ? (grade){MISSING}
                           : time_file((submission){s->exercise, solution_file}, gpu);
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
        if (has_text(s->error))
            fail(EXIT_MACHINE_FAILED, "%s could not be graded: %s.\nNo grade was kept.",
                 from_current_folder(s->file), s->error);
}

void submissions_grade(submission *all, size_t count, const grader *simulator, const grader *gpu)
{
    if (!simulator->is_prepared)
        grader_prepare(simulator);
    if (gpu != NULL)
        grader_prepare(gpu);
    system_files_to_read(false); // The grading processes then inherit the compilers' answers.
    scratch_path(); // Creates the scratch folder here, since it is removed when its creator exits.

    const size_t text_bytes = count * 16 * MAX_GRADE_TEXT_BYTES;
    shared_texts = text_pool_at(allocate_shared(text_bytes), text_bytes);
    has_met_error = allocate_shared(sizeof *has_met_error);
    confine_catch_interrupts();
    side_by_side("Grading", count, grade_one, &(grading){all, simulator}, should_stop);
    require_all_graded(all, count);
    if (gpu != NULL)
        time_in_turn(all, count, gpu);
    require_all_graded(all, count);
}
