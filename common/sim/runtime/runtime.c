#include "sim/runtime/runtime.h"

#include "host/card.h"
#include "sim/api/devices.h"
#include "sim/page/section.h"
#include "sim/public/sim.h"
#include "sim/replay/export.h"

device *runtime_device;
static os_mutex *lock;

__attribute__((constructor(101))) static void create_device(void)
{
    runtime_device = device_create(ARCH_WITHOUT_CARD);
    lock = os_mutex_create();
}

os_mutex *runtime_lock(void)
{
    os_lock(lock);
    return lock;
}

void runtime_unlock(os_mutex *const *held)
{
    os_unlock(*held);
}

void report_problem(const char *pattern, ...)
{
    LOCK_SIMULATOR();
    va_list arguments;

    va_start(arguments, pattern);
    report_problem_at(host_site_here(runtime_device), "%s", vformat(pattern, arguments));
    va_end(arguments);
}

sim_options *sim_settings(void)
{
    return &runtime_device->settings;
}

const char *sim_report(void)
{
    return runtime_device->reports.last_error;
}

sim_tally sim_reports_made(void)
{
    return runtime_device->reports.tally;
}

void sim_profile_put_html(FILE *html, const sim_profile *p, const char *heading,
                          const char *failure)
{
    section_put(html, p, &runtime_device->reports, heading, failure);
}

void sim_replay_put(FILE *json)
{
    recording_trim(recording_of(runtime_device));
    recording_export(json, recording_of(runtime_device));
}

void sim_replay_clear(void)
{
    recording_clear(recording_of(runtime_device));
}
