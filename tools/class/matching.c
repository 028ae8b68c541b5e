#include "class/matching.h"

#include "class/fingerprint.h"
#include "driver/step_id.h"
#include "exercises/starter.h"
#include "exercises/workspace.h"
#include "host/memory.h"
#include "toolchain/source.h"

#include <fnmatch.h>
#include <stdlib.h>

/** How sure it is that a file is meant for an exercise. */
typedef enum { NOT_AT_ALL, BY_NOTHING_ELSE, BY_HEADING, BY_NAME, BY_PATH } certainty;

typedef struct {
    const student_file *file;
    const exercise *exercise; /**< NULL if the file's path, name and heading match no exercise. */
    certainty certainty;
    uint64_t fingerprint;
    bool has_no_work; /**< It is empty, the starter, or the answer that a handout makes the starter
                         of. */
} claim;

static claim claim_of(const student_file *f, exercise_range exercises)
{
    if (fnmatch("*.cu", f->path, FNM_CASEFOLD) != 0)
        return (claim){f, NULL, NOT_AT_ALL};

    const exercise *by_path = exercise_of(step_id_normalise(f->path));
    const char *heading = heading_field(f->staged, CHECK_FIELD), *name = name_of(f->path);
    claim best = {f, exercise_of(heading), BY_HEADING};

    if (by_path != NULL)
        return (claim){f, by_path, BY_PATH};
    // Two tracks may have files of the same name, and then the heading decides.
    if (best.exercise != NULL && strcasecmp(workspace_name(best.exercise), name) == 0)
        return (claim){f, best.exercise, BY_NAME};
    for (const exercise *e = exercises.first; e < exercises.first + exercises.count; e++) {
        // The number at the name's start spares most calls of workspace_name(), which reads a
        // folder.
        if ((is_problem(e) || starts_with(name, name_of(e->id))) &&
            strcasecmp(workspace_name(e), name) == 0)
            return (claim){f, e, BY_NAME};
        if (strcmp(name_of(heading), e->id) == 0)
            best.exercise = e;
    }
    return best.exercise != NULL ? best : (claim){f, NULL, BY_NOTHING_ELSE};
}

static int compare(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

/** Positive if `a` is a resubmission of `b`, negative for the reverse, and else 0. */
static int compare_versions(const claim *a, const claim *b)
{
    const version x = a->file->version, y = b->file->version;

    if (a->has_no_work != b->has_no_work)
        return 0;
    if ((a->certainty < BY_NAME || b->certainty < BY_NAME) &&
        strcasecmp(name_of(a->file->path), name_of(b->file->path)) != 0)
        return 0;
    return x.upload_number != y.upload_number ? compare(x.upload_number, y.upload_number)
           : x.of_archive != y.of_archive     ? compare(x.of_archive, y.of_archive)
                                              : compare(x.of_file, y.of_file);
}

/** Positive if `a` has the better claim. A file beats its like in an archive that lies beside it.
 */
static int compare_claims(const claim *a, const claim *b)
{
    const bool is_unpacked_by_hand =
        a->file->is_from_archive != b->file->is_from_archive &&
        a->file->version.upload_number == b->file->version.upload_number &&
        a->file->version.of_archive == b->file->version.of_archive;

    if (a->has_no_work != b->has_no_work)
        return compare(b->has_no_work, a->has_no_work);
    if (compare_versions(a, b) != 0)
        return compare_versions(a, b);
    if (a->certainty != b->certainty)
        return compare(a->certainty, b->certainty);
    return is_unpacked_by_hand ? compare(b->file->is_from_archive, a->file->is_from_archive) : 0;
}

static bool is_for(const claim *c, const exercise *e, exercise_range exercises)
{
    return c->exercise == e || (c->certainty == BY_NOTHING_ELSE && exercises.count == 1);
}

static void add_remark(submission *item, const char *remark)
{
    item->remark =
        format("%s%s%s", or_empty(item->remark), has_text(item->remark) ? " " : "", remark);
}

/** Says what became of each other file for the exercise. Two equal claims leave none to grade. */
static void settle_rivals(submission *item, const claim *best, const claim *claims, size_t count,
                          exercise_range exercises)
{
    words earlier = {0};

    for (const claim *c = claims; c < claims + count; c++) {
        if (c == best || !is_for(c, item->exercise, exercises))
            continue;
        if (compare_versions(best, c) > 0)
            WORDS_ADD(&earlier, c->file->shown);
        else if (c->fingerprint == item->fingerprint)
            continue;
        else if (compare_claims(best, c) > 0)
            add_remark(item, format("'%s' is not graded, since %s.", c->file->shown,
                                    c->has_no_work ? "it has no new code"
                                                   : "this file matches more surely"));
        else
            item->grade = (grade){
                NOT_BUILT, .why = format("two files are for this exercise: %s and %s. Keep one",
                                         best->file->shown, c->file->shown)};
    }
    if (earlier.count > 0)
        add_remark(item, format("This is the latest resubmission, in place of %s.",
                                words_join(earlier, " and ")));
    else if (best->file->version.of_archive + best->file->version.of_file > 0)
        add_remark(item, "By its name, this is a resubmission.");
}

/** Whether the student's answer to the exercise that `e`'s starter is made of has that code. */
static bool is_carried_over(const student *s, const exercise *e, uint64_t fingerprint)
{
    const exercise *parent = starter_parent(e);

    for (const student_file *f = s->files; parent != NULL && f < s->files + s->file_count; f++)
        if (claim_of(f, (exercise_range){parent, 1}).exercise == parent &&
            fingerprint_of_file(f->staged) == fingerprint)
            return true;
    return false;
}

/** Explains a missing file by what else the student has handed in. */
static void explain_absence(submission *item, const student *s, const claim *claims,
                            exercise_range exercises)
{
    words strays = s->strays;
    const exercise *other = NULL;
    bool has_graded_file = false;

    for (const claim *c = claims; c < claims + s->file_count; c++) {
        WORDS_ADD(&strays, c->certainty == BY_NOTHING_ELSE ? c->file->shown : NULL);
        other = c->exercise != NULL ? c->exercise : other;
        has_graded_file |=
            c->exercise >= exercises.first && c->exercise < exercises.first + exercises.count;
    }
    if (s->refused.count > 0)
        item->grade = (grade){NOT_BUILT, .why = words_join(s->refused, "; ")};
    else if (strays.count > 0)
        item->grade.why =
            format("no file is known to be for it. Unpack or rename: %s", words_join(strays, ", "));
    else if (other != NULL && !has_graded_file)
        item->grade.why =
            format("the files handed in are all for other exercises, such as %s", other->id);
}

static void choose_file(submission *item, const student *s, claim *claims, exercise_range exercises,
                        uint64_t starter)
{
    const claim *best = NULL;

    for (claim *c = claims; c < claims + s->file_count; c++) {
        if (!is_for(c, item->exercise, exercises))
            continue;
        c->fingerprint = fingerprint_of_file(c->file->staged);
        c->has_no_work = c->fingerprint == NO_CODE || c->fingerprint == starter ||
                         (starter == 0 && is_carried_over(s, item->exercise, c->fingerprint));
        best = best == NULL || compare_claims(c, best) > 0 ? c : best;
    }
    if (best == NULL) {
        explain_absence(item, s, claims, exercises);
        return;
    }
    item->grade = (grade){0};
    item->file = best->file->staged;
    item->fingerprint = best->fingerprint;
    settle_rivals(item, best, claims, s->file_count, exercises);
    if (s->refused.count > 0)
        add_remark(item, format("%s.", words_join(s->refused, "; ")));
    if (item->grade.outcome == NOT_BUILT) {
        item->file = "";
        item->fingerprint = 0;
    } else if (best->fingerprint == NO_CODE || best->fingerprint == starter) {
        submission_mark_untouched(item);
        item->grade.why = best->fingerprint == NO_CODE ? "the file has no code" : item->grade.why;
    }
}

void matching_choose(const student *s, exercise_range exercises, const uint64_t *starters)
{
    claim *claims = allocate(s->file_count, sizeof *claims);

    for (size_t i = 0; i < s->file_count; i++)
        claims[i] = claim_of(&s->files[i], exercises);
    for (size_t k = 0; k < exercises.count; k++) {
        submission *item = &s->submissions[k];

        *item = submission_missing(&exercises.first[k]);
        item->student = s->name;
        item->student_folder = s->folder;
        choose_file(item, s, claims, exercises, starters[k]);
    }
    free(claims);
}

void matching_drop_carried_over(const student *s, exercise_range exercises)
{
    for (submission *item = s->submissions; item < s->submissions + exercises.count; item++) {
        if (item->grade.outcome != MISSES_THE_GOAL ||
            !is_carried_over(s, item->exercise, item->fingerprint))
            continue;
        submission_mark_untouched(item);
        item->grade.why = format("the file has the code of the answer to %s, with no change",
                                 starter_parent(item->exercise)->id);
    }
}
