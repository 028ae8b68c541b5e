/**
 * @file
 * Runs a problem's reference by itself, before any code of an answer has run.
 *
 * A mistake that shows here is certainly the problem's, so it ends the program with its line, and
 * no answer gets a grade. Each array ends at a page that cannot be touched, and the inputs cannot
 * be written while `compute` runs. The address of a crash then tells which array is listed wrongly.
 */
#ifndef PROBLEM_REHEARSAL_H
#define PROBLEM_REHEARSAL_H

void rehearse_reference(void);

#endif
