#include "host/card.h"

#include <dlfcn.h>
#include <stddef.h>

// From the driver API's cuda.h, which a machine without a toolkit lacks.
enum {
    SM_KHZ = 13,
    SM_COUNT = 16,
    MEMORY_KHZ = 36,
    BUS_BITS = 37,
    CAPABILITY_MAJOR = 75,
    CAPABILITY_MINOR = 76
};

static double bytes_per_sm_clock(int (*get_attribute)(int *, int, int), int device)
{
    int sm_khz, sms, memory_khz, bus_bits;

    if (get_attribute(&sm_khz, SM_KHZ, device) || get_attribute(&sms, SM_COUNT, device) ||
        get_attribute(&memory_khz, MEMORY_KHZ, device) ||
        get_attribute(&bus_bits, BUS_BITS, device))
        return 0;
    return 2.0 * memory_khz * bus_bits / 8 / sms / sm_khz; // The bus moves data twice in a clock.
}

card card_probe(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    card c = {.has_driver = driver != NULL};

    if (driver == NULL)
        return c;

    int (*get_version)(int *) = dlsym(driver, "cuDriverGetVersion");
    int (*init)(unsigned) = dlsym(driver, "cuInit");
    int (*get_device)(int *, int) = dlsym(driver, "cuDeviceGet");
    int (*get_name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
    int (*get_attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
    int device, major, minor, error;

    if ((error = get_version(&c.driver_version)) || (error = init(0)) ||
        (error = get_device(&device, 0)) || (error = get_name(c.name, sizeof c.name, device)) ||
        (error = get_attribute(&major, CAPABILITY_MAJOR, device)) ||
        (error = get_attribute(&minor, CAPABILITY_MINOR, device))) {
        c.driver_error = error;
        return c;
    }
    c.arch = 10 * major + minor;
    c.bytes_per_sm_clock = bytes_per_sm_clock(get_attribute, device);
    return c;
}

int card_target(const card *c)
{
    return c->arch >= OLDEST_ARCH ? c->arch : ARCH_WITHOUT_CARD;
}
