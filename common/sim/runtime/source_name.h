/**
 * @file
 * From a C++ symbol to the name in the source.
 */
#ifndef SIM_RUNTIME_SOURCE_NAME_H
#define SIM_RUNTIME_SOURCE_NAME_H

#include "host/text.h"

/** `_Z5stagePKfPfmif` gives `stage`. Template arguments stay; scopes and parameters go. */
label source_name(const char *symbol);

#endif
