/**
 * @file
 * Reads one exercise from lines of the form `field: value`.
 *
 * docs/developing.md lists the fields of a guided exercise, and docs/problems.md those of a
 * problem. A mistake ends the program, with its line.
 */
#ifndef TOOLS_EXERCISES_FIELDS_H
#define TOOLS_EXERCISES_FIELDS_H

#include "exercises/exercise.h"
#include "toolchain/source.h"

/** Reads the fields from line `first` up to the next heading, and returns the line after them. */
size_t fields_read(const source *s, size_t first, exercise *e);

#endif
