/**
 * @file
 * The exit statuses of the course's programs.
 */
#ifndef HOST_EXIT_STATUS_H
#define HOST_EXIT_STATUS_H

/** 0 says that all has passed. */
enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

/** For a full disk or the like. Like bad input, it is no verdict, and so has the same status. */
enum { EXIT_MACHINE_FAILED = EXIT_BAD_INPUT };

/** With this one, a script says that something optional is not installed. Its first line says what.
 */
enum { EXIT_LACKS_A_PACKAGE = 3 };

#endif
