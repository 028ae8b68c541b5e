/**
 * @file
 * The exit statuses of the course's programs.
 */
#ifndef HOST_EXIT_STATUS_H
#define HOST_EXIT_STATUS_H

/** A status of 0 means that everything has passed. */
enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

/** For a full disk or the like. It shares the status of bad input, since neither is a verdict. */
enum { EXIT_MACHINE_FAILED = EXIT_BAD_INPUT };

/** A script lacks an optional package, which the first line of its output names. */
enum { EXIT_LACKS_A_PACKAGE = 3 };

#endif
