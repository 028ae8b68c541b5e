/**
 * @file
 * From a C++ symbol to the name in the source.
 */
#ifndef SIM_PTX_SOURCE_NAME_H
#define SIM_PTX_SOURCE_NAME_H

#include "sim/ptx/lexer.h"

/** `_Z5stagePKfPfmif` gives `stage`. Template arguments stay; scopes and parameters go. */
const char *source_name(span symbol);

#endif
