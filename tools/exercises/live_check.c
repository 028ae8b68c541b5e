#include "exercises/live_check.h"

#include "exercises/health.h"
#include "exercises/report.h"
#include "exercises/sandbox.h"
#include "exercises/submissions.h"
#include "exercises/workspace.h"
#include "host/card.h"
#include "host/process.h"
#include "toolchain/system_files.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

live_check live_check_prepare(const char *replay)
{
    const grader g = {build_choose("sim", ARCH_WITHOUT_CARD),
                      .seconds = USUAL_SECONDS * health_slowness(),
                      .is_confined = !has_text(sandbox_obstacle(workspace_folder())),
                      .estimates_challenges = true,
                      .is_prepared = true,
                      .replay = replay};

    grader_prepare(&g);
    // Each check inherits the compilers' answers. If a check asked nvcc itself, and a new save
    // cancelled it at that moment, nvcc's temporary files would stay behind.
    system_files_to_read(false);
    return (live_check){g};
}

static _Noreturn void check(grader g, const exercise *e)
{
    submission *s = submissions_allocate(1);

    *s = (submission){e, workspace_file(e), .student_folder = workspace_folder()};
    g.seeds = fresh_seed();
    submissions_grade(s, 1, &g, NULL);
    report_in_full(stdout, s);
    if (s->grade.outcome == NOT_BUILT || s->grade.outcome == OUT_OF_TIME ||
        !submission_is_current(s))
        exit(HAS_NOT_RUN);
    if (s->grade.outcome != PASSES)
        exit(HAS_FAILED);
    workspace_mark_passed(e, s->grade.level);
    exit(HAS_PASSED);
}

void live_check_begin(live_check *c, const exercise *e)
{
    live_check_cancel(c);
    c->output = scratch_file();
    c->process = process_fork(SIGTERM);
    setpgid(c->process, 0); // Both processes call this, so that neither need wait for the other.
    if (c->process > 0)
        return;
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    dup2(fileno(c->output), STDOUT_FILENO);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    check(c->grader, e);
}

static void forget(live_check *c)
{
    fclose(c->output);
    c->process = 0;
}

void live_check_cancel(live_check *c)
{
    if (c->process == 0)
        return;
    kill(-c->process, SIGTERM);
    process_wait(c->process);
    forget(c);
}

bool live_check_has_ended(live_check *c, live_result *result)
{
    int status;

    if (c->process == 0 || waitpid(c->process, &status, WNOHANG) != c->process)
        return false;
    *result =
        WIFEXITED(status) && WEXITSTATUS(status) < HAS_NOT_RUN ? WEXITSTATUS(status) : HAS_NOT_RUN;
    rewind(c->output);
    for (int next; (next = fgetc(c->output)) != EOF;)
        putchar(next);
    forget(c);
    return true;
}
