#include "exercises/submission.h"

#include "exercises/file_estimate.h"
#include "exercises/includes.h"
#include "exercises/workplace.h"
#include "host/fail.h"
#include "host/process.h"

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
    build_target(&g->build, grader_name(&g->build));
    if (g->estimates_for != NO_ESTIMATE)
        build_target(&g->build, "runner_sim");
}

/** Returns why it cannot, or nothing. */
static message build_submission(workplace *w, const submission *s, const grader *with)
{
    const limits l = {6 * with->seconds, 6 * with->seconds};
    const message why = workplace_compile(w, s->file.chars, s->exercise, with->build.arch, l);

    if (why.chars[0] != '\0')
        return why;

    const path solution = included_solution(s->exercise, w->dependencies.chars, w->source.chars);
    if (solution.chars[0] != '\0')
        return message_of("it includes %s, which is one of the course's solutions",
                          from_current_folder(solution.chars));
    return workplace_link(w, s->exercise, &with->build, grader_name(&with->build),
                          workplace_file(w, "program").chars, l);
}

static void judge_ending(grade *g, int status, limits l)
{
    if (status == 0 && is_right(g))
        return;
    g->outcome = status == RAN_OUT_OF_TIME                          ? OUT_OF_TIME
                 : status == EXIT_FAILED && g->why.chars[0] != '\0' ? WRONG
                                                                    : CUT_SHORT;
    if (g->outcome == OUT_OF_TIME)
        g->why = message_of("it did not end within %u s of work or %u s in all: an endless loop, "
                            "or far too much work. On a slow machine, raise --timeout",
                            l.cpu_seconds, l.wall_seconds);
    else if (status > 128 && status < 128 + NSIG)
        g->why = message_of("it crashed: %s%s", strsignal(status - 128),
                            status == 128 + SIGSEGV
                                ? ". Does host code follow a pointer to the device's memory?"
                                : "");
    else if (g->outcome == CUT_SHORT)
        g->why = message_of("it exited on its own, with status %d", status);
}

static void run_submission(const workplace *w, submission *s, const grader *with)
{
    // Beside a GPU, the reference for a large problem keeps every core busy.
    const bool on_gpu = !with->build.simulated;
    const limits l = {(on_gpu ? 1000 : 1) * with->seconds, 3 * with->seconds, on_gpu};
    const path grade_file = workplace_file(w, "grade");
    FILE *file = fopen(grade_file.chars, "w+b");
    attempt a = {*s->exercise};

    if (file == NULL || fwrite(&a, sizeof a, 1, file) != 1 || fseek(file, 0, SEEK_SET) != 0)
        fail(EXIT_FAILED, "cannot write '%s': %s", grade_file.chars, strerror(errno));

    const int status = confine_run(
        ARGUMENTS("env", on_gpu ? "--" : "OMP_NUM_THREADS=1", workplace_file(w, "program").chars,
                  label_of("%lu", with->seed).chars, grade_file.chars, w->source.chars),
        w->log.chars, l);
    const bool is_whole = pread(fileno(file), &a, sizeof a, 0) == sizeof a;
    s->grade = is_whole && a.grade.outcome <= PASSES ? a.grade : (grade){CUT_SHORT};
    fclose(file);
    workplace_take_log(w, s->output, sizeof s->output, true);
    judge_ending(&s->grade, status, l);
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

void submission_grade(submission *s, const grader *simulator)
{
    workplace w = workplace_make();

    s->saved = last_saved(s);
    s->grade = (grade){NOT_BUILT, .why = build_submission(&w, s, simulator)};
    workplace_take_log(&w, s->output, sizeof s->output, false);
    if (s->grade.why.chars[0] == '\0')
        run_submission(&w, s, simulator);
    if (is_right(&s->grade) && simulator->estimates_for != NO_ESTIMATE)
        s->estimate =
            workplace_estimate(&w, s->exercise, &simulator->build, simulator->estimates_for,
                               simulator->seconds, s->estimate_text, sizeof s->estimate_text);
    process_run(ARGUMENTS("rm", "-rf", w.folder.chars));
}

grade submission_time(const exercise *e, const char *file, const grader *gpu)
{
    submission s = {e, path_of("%s", file)};

    submission_grade(&s, gpu);
    return s.grade;
}
