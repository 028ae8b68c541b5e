/**
 * @file
 * One line on a terminal that says what is going on. Pipes and files never see it.
 */
#ifndef HOST_PROGRESS_H
#define HOST_PROGRESS_H

/** Replaces the progress line. */
__attribute__((format(printf, 1, 2))) void progress(const char *pattern, ...);

/** Erases the progress line. Call it before printing anything else. */
void progress_clear(void);

#endif
