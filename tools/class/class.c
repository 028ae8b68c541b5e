#include "class/class.h"

#include "class/download.h"
#include "class/fingerprint.h"
#include "class/matching.h"
#include "class/names.h"
#include "class/roster.h"
#include "class/staging.h"
#include "host/memory.h"
#include "host/progress.h"

#include <stdlib.h>

static const char *id_of(const student *s)
{
    const enrolment *e = s->enrolled;

    return e == NULL            ? s->platform_id
           : has_text(e->id)    ? e->id
           : has_text(e->email) ? e->email
           : has_text(e->login) ? e->login
                                : e->id_number;
}

static int by_name(const void *first, const void *second)
{
    const int order = strcmp(((const student *)first)->name, ((const student *)second)->name);

    return order != 0 ? order : strcmp(id_of(first), id_of(second));
}

/** Sorts the students, and adds an ID, or else a number, to a name that several have. */
static void sort_and_tell_apart(class_work *c)
{
    FOR_STUDENTS(s, c)
    s->name = name_tidied(s->name);
    qsort(c->students, c->count, sizeof *c->students, by_name);
    for (size_t first = 0, end; first < c->count; first = end) {
        const char *name = c->students[first].name;

        for (end = first + 1; end < c->count && strcmp(c->students[end].name, name) == 0;)
            end++;
        for (size_t i = first; i < end && (end - first > 1 || !has_text(name)); i++)
            c->students[i].name = has_text(id_of(&c->students[i]))
                                      ? format("%s (%s)", name, id_of(&c->students[i]))
                                      : format("%s (%zu)", name, i - first + 1);
    }
}

class_work class_collect(const char *download, const char *roster_file, exercise_range exercises,
                         bool is_confined)
{
    static roster enrolled; // The students point to its rows.

    if (roster_file != NULL)
        enrolled = roster_read(roster_file);

    class_work c = download_read(download);
    if (roster_file != NULL)
        roster_match(&enrolled, &c);
    sort_and_tell_apart(&c);
    c.exercises = exercises;
    c.list = (submission_list){submissions_allocate(c.count * exercises.count),
                               c.count * exercises.count};
    c.staged = scratch_folder();

    uint64_t *starters = allocate(exercises.count, sizeof *starters);
    for (size_t k = 0; k < exercises.count; k++)
        starters[k] = fingerprint_of_starter(&exercises.first[k]);
    FOR_STUDENTS(s, &c)
    {
        progress("Collecting: %td of %zu", s - c.students, c.count);
        s->submissions = &c.list.items[(s - c.students) * exercises.count];
        staging_copy(s, c.staged, is_confined);
        progress_clear();
        matching_choose(s, exercises, starters);
    }
    free(starters);
    return c;
}

static int by_fingerprint(const void *first, const void *second)
{
    const submission *a = *(submission *const *)first, *b = *(submission *const *)second;

    return a->fingerprint != b->fingerprint ? (a->fingerprint > b->fingerprint ? 1 : -1)
                                            : (a > b) - (a < b);
}

/** Numbers the groups of files with the same code, in the order of their first files. */
static void find_same_code(const submission_list *list)
{
    submission **sorted = allocate(list->count, sizeof(submission *));
    submission **leader = allocate(list->count, sizeof(submission *));
    size_t groups = 0;

    for (size_t i = 0; i < list->count; i++)
        sorted[i] = &list->items[i];
    qsort(sorted, list->count, sizeof(submission *), by_fingerprint);
    for (size_t i = 1, first = 0; i < list->count; i++) {
        if (sorted[i]->fingerprint != sorted[first]->fingerprint)
            first = i;
        else if (sorted[i]->fingerprint != 0)
            leader[sorted[i] - list->items] = leader[sorted[first] - list->items] = sorted[first];
    }
    for (size_t i = 0; i < list->count; i++)
        if (leader[i] != NULL)
            list->items[i].same_code =
                leader[i] == &list->items[i] ? ++groups : leader[i]->same_code;
    free(sorted);
    free(leader);
}

void class_conclude(class_work *c)
{
    FOR_STUDENTS(s, c)
    {
        matching_drop_carried_over(s, c->exercises);
        staging_restore_paths(s, c);
    }
    find_same_code(&c->list);
}

size_t class_score(const class_work *c, const student *s)
{
    size_t passed = 0;

    for (size_t k = 0; k < c->exercises.count; k++)
        passed += s->submissions[k].grade.outcome == PASSES;
    return passed;
}

double class_points_earned(const class_work *c, const student *s, const points_table *t)
{
    double points = 0;

    for (size_t k = 0; k < c->exercises.count; k++)
        points += points_earned(t, &s->submissions[k]);
    return points;
}

double class_points_possible(const class_work *c, const points_table *t)
{
    double points = 0;

    for (size_t k = 0; k < c->exercises.count; k++)
        points += points_possible(t, &c->exercises.first[k]);
    return points;
}
