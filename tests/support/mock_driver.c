/**
 * @file
 * A `libcuda.so.1` that plays the driver and the card that its environment describes.
 */
#include <stdio.h>
#include <stdlib.h>

static int setting(const char *name)
{
    const char *text = getenv(name);

    return text != NULL ? (int)strtol(text, NULL, 10) : 0;
}

int cuDriverGetVersion(int *version)
{
    *version = setting("MOCK_DRIVER");
    return 0;
}

int cuInit(unsigned flags)
{
    return (int)flags + setting("MOCK_ERROR");
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int length, int device)
{
    snprintf(name, length, "Mock Card %d", device);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    enum { SM_KHZ = 13, SM_COUNT = 16, MEMORY_KHZ = 36, BUS_BITS = 37, CAPABILITY_MAJOR = 75 };

    switch (attribute) {
    case SM_KHZ: *value = 1980000; break;
    case SM_COUNT: *value = 132; break;
    case MEMORY_KHZ: *value = setting("MOCK_MEMORY_KHZ"); break;
    case BUS_BITS: *value = setting("MOCK_BUS_BITS"); break;
    case CAPABILITY_MAJOR: *value = setting("MOCK_ARCH") / 10; break;
    default: *value = setting("MOCK_ARCH") % 10;
    }
    return device;
}
