/**
 * @file
 * One student of a class, from the download to the grades.
 *
 * download.h finds the students and their uploads, roster.h says who they are, staging.h copies
 * their files to where they can be compiled, and matching.h chooses a file for each exercise.
 */
#ifndef TOOLS_CLASS_STUDENT_H
#define TOOLS_CLASS_STUDENT_H

#include "exercises/catalogue.h"
#include "exercises/submissions.h"

typedef enum { NO_PLATFORM, CANVAS, MOODLE } platform;

/** A file or a folder at the top of the download. */
typedef struct {
    const char *path;
    const char *shown; /**< The path for reports, which may lead into an archive. */
    const char *name;  /**< What the student has called it. NULL for the student's folder. */
    size_t number;     /**< Canvas numbers files in the order of their upload. Else 0. */
} upload;

/** The fields are compared in this order, and the larger version is the later one. */
typedef struct {
    size_t upload_number;
    size_t of_archive, of_file; /**< The N of a name such as `work-N.zip` or `work (N).zip`. */
} version;

typedef struct {
    const char *staged, *shown;
    const char *path; /**< Within the student's work, and without the suffix of its version. */
    version version;
    bool is_from_archive;
} student_file;

/** A row of the roster. A column that the roster does not have gives empty strings. */
typedef struct {
    const char *name, *first_name, *last_name;
    const char *id, *sis_id, *login, *section, *id_number, *email;
} enrolment;

typedef struct {
    const char *name; /**< No two students of a class have the same. */
    platform platform;
    const char *platform_id;
    bool is_late;
    upload *uploads;
    size_t upload_count;

    const enrolment *enrolled; /**< NULL without a roster, or if the student is not on it. */
    const char *mismatch; /**< Why the work cannot be tied to one row of the roster. Else NULL. */

    const char *folder; /**< Holds the staged files. */
    student_file *files;
    size_t file_count;
    words strays;  /**< What may hold work, and could not be staged. */
    words refused; /**< For each archive that was not unpacked, its name and the cause. */

    submission *submissions; /**< One for each of the class's exercises. */
} student;

typedef struct {
    student *students;
    size_t count;
    const char *shown;  /**< The download, as the user has named it. */
    const char *staged; /**< Holds the students' staged folders. */
    words unowned;      /**< Files of the download that belong to no student. */
    exercise_range exercises;
    submission_list list; /**< All students' submissions, one student after another. */
} class_work;

#define FOR_STUDENTS(s, c)                                           \
    for (student *s = (c)->students; s < (c)->students + (c)->count; \
         s++) // NOLINT(bugprone-macro-parentheses)

#endif
