/**
 * @file
 * Files for tests, in a folder that each test has to itself.
 */
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include "host/text.h"

#include <criterion/criterion.h>
#include <string.h>

/** A suite's `init` and `fini`: the test then runs in a fresh current folder. */
void enter_scratch_folder(void);
void remove_scratch_folder(void);

void write_bytes(const char *name, const void *bytes, size_t count);
void write_text(const char *name, const char *text);

/** All of a file. */
const char *read_text(const char *name);

/** Writes a `.npy` file by hand, so that it can also be a wrong one. */
void write_npy(const char *name, int version, const char *dictionary, const void *data,
               size_t bytes);

/** How many files the current folder has, hidden ones included. */
size_t count_files(void);

#define assert_contains(text, part) \
    cr_assert_not_null(strstr((text), (part)), "'%s' is missing from: %s", (part), (text))

#endif
