/**
 * @file
 * Makes and frees devices. A front end starts here.
 */
#ifndef SIM_API_DEVICES_H
#define SIM_API_DEVICES_H

#include "sim/machine/device.h"

/** `arch` is the compute capability without its dot. */
device *device_create(int arch);

/** The device's launches must have been freed. */
void device_free(device *d);

#endif
