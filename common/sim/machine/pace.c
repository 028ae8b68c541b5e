#include "sim/machine/pace.h"

#include "host/progress.h"
#include "sim/machine/report.h"

enum { STEPS_BETWEEN_LOOKS = 1 << 20, SECONDS_BETWEEN = 1, LONG_SECONDS = 60 };

static const char *duration_text(double seconds)
{
    return seconds < 100    ? format("%.0f s", seconds)
           : seconds < 6000 ? format("%.0f minutes", seconds / 60)
                            : format("%.0f hours", seconds / 3600);
}

pace pace_start(void)
{
    const double now = os_seconds();

    return (pace){now, now};
}

void pace_show(pace *p, const launch *l, double share_done)
{
    if (l->device->settings.keeps_reports || l->steps - p->steps < STEPS_BETWEEN_LOOKS)
        return;
    p->steps = l->steps;

    const double now = os_seconds(), whole = (now - p->started) / share_done;
    if (now - p->shown < SECONDS_BETWEEN)
        return;
    p->shown = now;
    if (whole > LONG_SECONDS)
        report_note(l->device, l->config.program->where,
                    "this launch of %s will take about %s here. Give it a smaller size%s.",
                    l->config.name, duration_text(whole),
                    l->device->settings.skips_checks
                        ? ""
                        : ", since most bugs show at any. For the results alone, './course sim' "
                          "and './course with' take --no-checks, which uses all cores");
    progress("Simulating %.40s: %.0f%%, about %s left", l->config.name, 100 * share_done,
             duration_text(whole * (1 - share_done)));
}

void pace_end(const pace *p)
{
    if (p->shown > p->started)
        progress_clear();
}
