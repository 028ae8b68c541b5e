/**
 * @file
 * The page that `--replay` writes. It is one file, with its script in it, and fetches nothing.
 */
#ifndef SIM_PUBLIC_REPLAY_PAGE_H
#define SIM_PUBLIC_REPLAY_PAGE_H

#include <stdio.h>

/**
 * `run` holds a JSON object, whose member `recording` is from sim_replay_put(). It may be NULL or
 * empty, and may come from a student's program: whatever it holds, the page takes it for data.
 * `verdict` is shown if the run itself names no failure, and may be NULL.
 */
void replay_write_page(const char *path, const char *heading, const char *verdict, FILE *run);

#endif
