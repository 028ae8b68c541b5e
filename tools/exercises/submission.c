#include "exercises/submission.h"

#include "exercises/file_estimate.h"
#include "exercises/usage.h"
#include "exercises/workplace.h"
#include "host/fail.h"
#include "host/process.h"
#include "toolchain/own_program.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *grader_name(const build *b)
{
    return b->simulated ? "grader_sim" : "grader_gpu";
}

submission submission_missing(const exercise *e)
{
    return (submission){e, .grade = {MISSING, .why = {"no file was handed in"}}};
}

void grader_prepare(const grader *g)
{
    if (!build_try_target(&g->build, grader_name(&g->build)) ||
        (g->estimates_for != NO_ESTIMATE && !build_try_target(&g->build, "runner_sim")))
        fail_machine("the grader cannot be built, for the cause above. Try './course doctor'");
}

/** Returns why it cannot, or nothing. */
static message build_program_of(workplace *w, const char *file, const grader *with)
{
    const limits l = {6 * with->seconds, 6 * with->seconds};
    message why = workplace_compile(w, file, with->build.arch, l);

    if (why.chars[0] == '\0')
        why = workplace_check_includes(w);
    if (why.chars[0] == '\0')
        why = workplace_link(w, &with->build, grader_name(&with->build),
                             workplace_file(w, "program").chars, l);
    return why;
}

static void judge_ending(attempt *a, int status, limits l)
{
    grade *g = &a->grade;

    if (status == 0 && is_right(g))
        return;
    g->outcome = status == RAN_OUT_OF_TIME                          ? OUT_OF_TIME
                 : status == EXIT_FAILED && g->why.chars[0] != '\0' ? WRONG
                                                                    : CUT_SHORT;
    if (status < 0)
        g->why = confine_breach(status, l);
    else if (status > 128 && status < 128 + NSIG)
        g->why = message_of(
            "it crashed: %s%s", strsignal(status - 128),
            status == 128 + SIGSEGV
                ? ". Does host code follow a pointer to the device's memory? Or a NULL from "
                  "malloc, or from fopen, which can write only in the current folder here?"
                : "");
    else if (g->outcome == CUT_SHORT && a->shortages.refused_bytes > 0)
        g->why = message_of("it needs more than the %s of memory that it may use",
                            bytes_text(MAX_MEMORY_BYTES).chars);
    else if (g->outcome == CUT_SHORT)
        g->why = message_of("it exited on its own, with status %d", status);
}

/** A stray write of the program's may have hit the record, whose texts and numbers the tool uses.
 */
static bool is_intact(const attempt *a)
{
#define IS_ENDED(text) (memchr(text, '\0', sizeof(text)) != NULL)
    const grade *g = &a->grade;
    bool has_known_measures = true;

    for (const bound *b = g->goal; b < g->goal + MAX_BOUNDS; b++)
        has_known_measures &= (unsigned)b->of < MEASURE_COUNT;
    return has_known_measures && (unsigned)g->outcome <= PASSES &&
           (unsigned)g->order <= ORDER_RANDOM && IS_ENDED(g->shape.chars) &&
           IS_ENDED(g->why.chars) && IS_ENDED(g->evidence) && IS_ENDED(g->card.chars) &&
           IS_ENDED(a->shortages.failure);
}

static attempt run_program(workplace *w, const grader *with)
{
    enum { SEEDS_IN_ONE_LIMIT = 20 };
    const bool on_gpu = !with->build.simulated;
    const unsigned seconds =
        with->seconds * (1 + (with->seeds.last - with->seeds.first) / SEEDS_IN_ONE_LIMIT);
    // Beside a GPU, the reference for a large problem keeps every core busy.
    const limits l = {(on_gpu ? 1000 : 1) * seconds, 3 * seconds};
    FILE *channel = w->confined.channel = confine_memory_file();
    attempt a = {*w->exercise, with->seeds};

    if (pwrite(fileno(channel), &a, sizeof a, 0) != sizeof a)
        fail_machine("cannot write a file in memory: %s", strerror(errno));

    const int status = workplace_run(w,
                                     ARGUMENTS("env", on_gpu ? "--" : "OMP_NUM_THREADS=1",
                                               workplace_file(w, "program").chars, w->source.chars),
                                     on_gpu, l);
    if (pread(fileno(channel), &a, sizeof a, 0) != sizeof a || !is_intact(&a))
        a = (attempt){.has_started = true};
    fclose(channel);
    w->confined.channel = NULL;
    judge_ending(&a, status, l);
    return a;
}

/** Calls fail() if the machine may be the reason why the file has not passed. */
static void require_fit_machine(workplace *w, const attempt *a)
{
    const size_t refused = a->shortages.refused_bytes;

    if (a->shortages.failure[0] != '\0')
        fail_machine("%s", a->shortages.failure);
    if (is_right(&a->grade) || w->blames_the_file)
        return;
    if (refused > 0 && refused <= MAX_MEMORY_BYTES && !health_has_memory())
        fail_machine("the machine had no memory for %s more", bytes_text((double)refused).chars);
    if (a->grade.outcome == WRONG || usage_of_folder(w->folder.chars) > MAX_FOLDER_BYTES)
        return;

    const message trouble = health_conclude(&w->confined.health, w->folder.chars);
    if (trouble.chars[0] != '\0')
        fail_machine("%s", trouble.chars);
}

/** Returns whether the grade is certain. It is not if a broken toolchain could have caused it. */
static bool try_grading(submission *s, const grader *with)
{
    workplace w = workplace_make(s->exercise, s->own_folder, with->is_confined);
    attempt a = {.grade = {NOT_BUILT, .why = build_program_of(&w, s->file.chars, with)}};

    s->output[0] = '\0';
    workplace_take_log(&w, s->output, sizeof s->output, false);
    if (a.grade.why.chars[0] == '\0')
        a = run_program(&w, with);
    workplace_take_log(&w, s->output, sizeof s->output, true);
    require_fit_machine(&w, &a);
    s->grade = a.grade;
    if (is_right(&s->grade) && with->estimates_for != NO_ESTIMATE)
        s->estimate =
            workplace_estimate(&w, &with->build, with->estimates_for, with->seconds,
                               s->estimate_text, sizeof s->estimate_text, &s->estimate_doubt);
    workplace_clear(&w);
    return a.has_started || w.blames_the_file;
}

/** Calls fail() unless a file with nothing wrong in it builds and starts. */
static void require_working_toolchain(const exercise *e, const grader *with)
{
    static submission control;

    control = (submission){e, path_of("%s/control.cu", scratch_folder().chars)};
    wrapper_write(control.file.chars, "step/cuda_check.h");
    if (!try_grading(&control, with) || control.grade.outcome == NOT_BUILT)
        fail_machine(
            "the toolchain cannot build and start even a file that is right. Try './course "
            "doctor'%s.\n%.150s",
            with->is_confined ? ", or --unconfined if only the sandbox keeps it from that" : "",
            control.output);
}

static struct timespec last_saved(const submission *s)
{
    struct stat status;

    return stat(s->file.chars, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

bool submission_is_current(const submission *s)
{
    const struct timespec now = last_saved(s);

    return now.tv_sec == s->saved.tv_sec && now.tv_nsec == s->saved.tv_nsec;
}

void submission_grade(submission *s, const grader *with)
{
    s->saved = last_saved(s);
    if (try_grading(s, with) || confine_is_interrupted())
        return;
    require_working_toolchain(s->exercise, with);
    try_grading(s, with); // The toolchain works now, and may only have failed for a moment.
}
