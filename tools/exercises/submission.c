#include "exercises/submission.h"

#include "exercises/file_estimate.h"
#include "exercises/sandboxed_build.h"
#include "exercises/usage.h"
#include "host/fail.h"
#include "sim/public/replay_page.h"
#include "toolchain/user_program.h"
#include "verify/example.h"
#include "verify/lockstep.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *grader_name(const build *b)
{
    return b->simulated ? "grader_sim" : "grader_gpu";
}

seed_range fresh_seed(void)
{
    uint32_t seed;

    if (getentropy(&seed, sizeof seed) != 0)
        fail_machine("cannot get a random seed: %s", strerror(errno));
    return (seed_range){seed, seed};
}

submission submission_missing(const exercise *e)
{
    return (submission){e, "", .grade = {MISSING, .why = "no file was handed in"}};
}

void submission_mark_untouched(submission *s)
{
    s->grade = (grade){MISSING, .why = "the file is the starter, with no change to its code"};
    s->timed = s->solution = (grade){0};
    s->output = NULL;
    s->fingerprint = 0;
}

void grader_prepare(const grader *g)
{
    if (!build_try_target(&g->build, grader_name(&g->build)) ||
        ((g->estimates_for != NO_ESTIMATE || g->estimates_challenges) &&
         !build_try_target(&g->build, "runner_sim")))
        fail_machine("the grader cannot be built, for the cause above. Try './course doctor'");
}

/** Compiles and links a submission. Returns why that failed, or an empty string. */
static const char *build_program_of(sandboxed_build *sandboxed, const char *file,
                                    const grader *with)
{
    const limits l = {6 * with->seconds, 6 * with->seconds};
    const char *why = sandboxed_compile(sandboxed, file, with->build.arch, l);

    if (!has_text(why))
        why = sandboxed_check_includes(sandboxed);
    if (!has_text(why))
        why = sandboxed_link(sandboxed, &with->build, grader_name(&with->build),
                             sandboxed_file(sandboxed, "program"), l);
    return why;
}

static void judge_ending(attempt *a, int status, limits l)
{
    grade *g = &a->grade;

    if (status == 0 && is_right(g))
        return;
    g->outcome = status == RAN_OUT_OF_TIME                   ? OUT_OF_TIME
                 : status == EXIT_FAILED && has_text(g->why) ? WRONG
                                                             : CUT_SHORT;
    if (status < 0)
        g->why = confine_breach(status, l);
    else if (status > 128 && status < 128 + NSIG)
        g->why =
            format("it crashed: %s%s", strsignal(status - 128),
                   status == 128 + SIGSEGV
                       ? ". Does host code follow a pointer to the device's memory? Or a NULL from "
                         "malloc, or from fopen, which can write only in the current folder here?"
                       : "");
    else if (g->outcome == CUT_SHORT && a->shortages.refused_bytes > 0)
        g->why = format("it needs more than the %s of memory that it may use",
                        bytes_text(MAX_MEMORY_BYTES));
    else if (g->outcome == CUT_SHORT)
        g->why = format("it exited on its own, with status %d", status);
}

/**
 * Copies the attempt from the mapped `file`, with its strings made valid in this process. False if
 * a stray write by the submission has damaged the strings, or numbers that serve as indices.
 */
static bool read_attempt(const attempt *file, attempt *a)
{
    const grade *g = &a->grade;
    bool is_intact = true;

    *a = *file;
    for (const bound *b = g->goal; b < g->goal + MAX_BOUNDS; b++)
        is_intact &= (unsigned)b->of < MEASURE_COUNT && (unsigned)b->needed_for <= LEVEL_BEST;
    for (const char ***text = GRADE_TEXTS(a->grade); *text != NULL; text++) {
        const uintptr_t offset = (uintptr_t) * *text - a->address;
        const char *chars =
            offset < ATTEMPT_FILE_BYTES - MAX_GRADE_TEXT_BYTES ? (const char *)file + offset : NULL;
        const bool is_there = chars != NULL && memchr(chars, 0, MAX_GRADE_TEXT_BYTES) != NULL;

        is_intact &= is_there || **text == NULL;
        **text = is_there ? format("%s", chars) : "";
    }
    return is_intact && (unsigned)g->outcome <= PASSES && (unsigned)g->level <= LEVEL_BEST &&
           (unsigned)g->order <= ORDER_RANDOM &&
           memchr(a->shortages.failure, 0, sizeof a->shortages.failure) != NULL;
}

/** Of the `earlier` attempt, this takes the card, and the case that has failed. */
static attempt run_program(sandboxed_build *sandboxed, const grader *with, purpose why,
                           const attempt *earlier)
{
    enum { SEEDS_IN_ONE_LIMIT = 20 };
    const bool on_gpu = !with->build.simulated;
    const unsigned seconds =
        with->seconds * (1 + (with->seeds.last - with->seeds.first) / SEEDS_IN_ONE_LIMIT);
    // In a run on the GPU, computing the reference for the large shape keeps every core busy.
    const limits l = {(on_gpu ? 1000 : 1) * seconds, 3 * seconds};
    FILE *channel = sandboxed->confined.channel = confine_memory_file();
    attempt *file =
        ftruncate(fileno(channel), ATTEMPT_FILE_BYTES) == 0
            ? mmap(NULL, ATTEMPT_FILE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fileno(channel), 0)
            : MAP_FAILED;
    attempt a;

    if (file == MAP_FAILED)
        fail_machine("cannot write a file in memory: %s", strerror(errno));
    *file = (attempt){*sandboxed->exercise, with->seeds, earlier->uses_second_card, why,
                      .grade = {.order = earlier->grade.order, .failed = earlier->grade.failed}};
    file->exercise.seconds = seconds;

    const int status = sandboxed_run(
        sandboxed,
        ARGUMENTS("env", on_gpu ? "--" : "OMP_NUM_THREADS=1", sandboxed_file(sandboxed, "program"),
                  sandboxed->source, sandboxed->exercise->id, sandboxed->exercise->folder),
        on_gpu, l);
    // The program may have truncated the file, and a read past its end would crash this process.
    if (ftruncate(fileno(channel), ATTEMPT_FILE_BYTES) != 0 || !read_attempt(file, &a))
        a = (attempt){.has_started = true};
    munmap(file, ATTEMPT_FILE_BYTES);
    fclose(channel);
    sandboxed->confined.channel = NULL;
    judge_ending(&a, status, l);
    return a;
}

/** Each card gets a process of its own, since a submission may keep what a card has told it. */
static attempt run_on_each_card(sandboxed_build *sandboxed, const grader *with)
{
    const attempt first = run_program(sandboxed, with, TO_GRADE, &(attempt){0});

    if (!is_right(&first.grade) || !with->build.simulated || sandboxed->exercise->second_card == 0)
        return first;

    attempt second = run_program(sandboxed, with, TO_GRADE, &(attempt){.uses_second_card = true});
    second.grade.shape =
        format("%s, on a second card that has less shared memory", second.grade.shape);
    return is_right(&second.grade) ? first : second;
}

/** Calls fail() if the machine may be the reason why the submission has not passed. */
static void require_fit_machine(sandboxed_build *sandboxed, const attempt *a)
{
    const size_t refused = a->shortages.refused_bytes;

    if (a->shortages.failure[0] != '\0')
        fail_machine("%s", a->shortages.failure);
    if (is_right(&a->grade) || sandboxed->blames_the_file)
        return;
    if (refused > 0 && refused <= MAX_MEMORY_BYTES && !health_has_memory())
        fail_machine("the machine had no memory for %s more", bytes_text((double)refused));
    if (a->grade.outcome == WRONG || usage_of_folder(sandboxed->folder) > MAX_FOLDER_BYTES)
        return;

    const char *trouble = health_conclude(&sandboxed->confined.health, sandboxed->folder);
    if (has_text(trouble))
        fail_machine("%s", trouble);
}

/** How sure it is that a grade is due to the submission, and not to a broken toolchain. */
typedef enum {
    CERTAIN,
    IF_TOOLCHAIN_WORKS, /**< The build's log names a cause, which a broken toolchain could too. */
    UNEXPLAINED,        /**< The build or the start failed, and the log names no cause. */
} certainty;

static file_estimate without_bars(file_estimate e)
{
    e.bars = NULL;
    return e;
}

static const char *advice_on(sandboxed_build *sandboxed, const grader *with, const attempt *a)
{
    const attempt tried = run_program(sandboxed, with, TO_TRY_ADVICE, a);

    return is_right(&tried.grade) ? tried.grade.why : NULL;
}

/** The page is written even if nothing can be recorded, so that it never shows an older file. */
static void write_replay(sandboxed_build *sandboxed, const submission *s, const grader *with,
                         const attempt *a)
{
    const bool can_run = a->has_started && a->grade.outcome != OUT_OF_TIME;

    if (can_run)
        run_program(sandboxed, with, TO_RECORD, a);

    FILE *json = can_run ? fopen(sandboxed_output(sandboxed, RECORDING_FILE), "r") : NULL;
    replay_write_page(with->replay, format("%s, %s", s->exercise->id, exercise_title(s->exercise)),
                      s->grade.outcome == PASSES ? NULL : without_example(grade_reason(&s->grade)),
                      json);
    if (json != NULL)
        fclose(json);
}

static certainty try_grading(submission *s, const grader *with)
{
    sandboxed_build sandboxed = sandboxed_make(s->exercise, s->student_folder, with->is_confined);
    attempt a = {.grade = {NOT_BUILT, .why = build_program_of(&sandboxed, s->file, with)}};
    const bool has_cause = sandboxed_log_names_a_cause(&sandboxed);
    const char *compiler_output = sandboxed_take_log(&sandboxed, false);

    if (!has_text(a.grade.why))
        a = run_on_each_card(&sandboxed, with);
    s->output = format("%s%s", compiler_output, sandboxed_take_log(&sandboxed, true));
    require_fit_machine(&sandboxed, &a);
    if (a.grade.outcome == WRONG && a.grade.failed.reports.barriers_advised > 0)
        a.grade.why = with_advice(a.grade.why, advice_on(&sandboxed, with, &a));
    s->grade = a.grade;
    if (with->replay != NULL)
        write_replay(&sandboxed, s, with, &a);
    sandboxed_take_log(&sandboxed, false); // Those runs have only repeated what the first printed.
    if (is_right(&s->grade) && with->estimates_for != NO_ESTIMATE)
        s->estimate =
            sandboxed_estimate(&sandboxed, &with->build, with->estimates_for, 6 * with->seconds);
    else if (s->grade.level > NO_LEVEL && is_right(&s->grade) && with->estimates_challenges &&
             is_challenge(s->exercise))
        s->estimate = without_bars(
            sandboxed_estimate(&sandboxed, &with->build, ESTIMATE_FOR_H100, with->seconds / 2 + 1));
    sandboxed_clear(&sandboxed);
    return a.has_started || sandboxed.blames_the_file ? CERTAIN
           : has_cause                                ? IF_TOOLCHAIN_WORKS
                                                      : UNEXPLAINED;
}

/** Calls fail() unless a file with nothing wrong in it builds and starts. */
static void require_working_toolchain(const exercise *e, grader with)
{
    submission control = {e, format("%s/control.cu", scratch_folder())};

    with.replay = NULL;
    wrapper_write(control.file, "step/cuda_check.h");
    if (try_grading(&control, &with) != CERTAIN || control.grade.outcome == NOT_BUILT)
        fail_machine(
            "the toolchain cannot build and start even a file that is right. Try './course "
            "doctor'%s.\n%s",
            with.is_confined ? ", or --unconfined if only the sandbox keeps it from that" : "",
            control.output);
}

static struct timespec last_saved(const submission *s)
{
    struct stat status;

    return stat(s->file, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

bool submission_is_current(const submission *s)
{
    const struct timespec now = last_saved(s);

    return now.tv_sec == s->saved.tv_sec && now.tv_nsec == s->saved.tv_nsec;
}

void submission_grade(submission *s, const grader *with)
{
    s->saved = last_saved(s);

    const certainty first = try_grading(s, with);
    if (first == CERTAIN || confine_is_interrupted())
        return;
    require_working_toolchain(s->exercise, *with);
    if (first == UNEXPLAINED) // The toolchain works now, so it may have failed only for a moment.
        try_grading(s, with);
}
