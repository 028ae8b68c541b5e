#include "class/roster.h"

#include "class/names.h"
#include "host/csv_table.h"
#include "host/fail.h"
#include "host/memory.h"
#include "toolchain/folders.h"
#include "toolchain/source.h"

#include <errno.h>
#include <fnmatch.h>
#include <stddef.h>
#include <stdlib.h>

enum { MAX_ROSTER_BYTES = 16 << 20 };

/** The headings of each column, as patterns for what name_key() makes of them. */
static const struct {
    const char *headings;
    size_t field;
} columns[] = {
    {"@(student|name|fullname|studentname)", offsetof(enrolment, name)},
    {"@(firstname|givenname)", offsetof(enrolment, first_name)},
    {"@(lastname|surname|familyname)", offsetof(enrolment, last_name)},
    {"@(sisloginid|login|loginid|username)", offsetof(enrolment, login)},
    {"@(email|emailaddress)", offsetof(enrolment, email)},
    {"@(id|identifier|canvasid)", offsetof(enrolment, id)},
    {"sisuserid", offsetof(enrolment, sis_id)},
    {"@(idnumber|studentid|studentnumber)", offsetof(enrolment, id_number)},
    {"section?(s)", offsetof(enrolment, section)},
};

static bool is_heading_of(size_t column, const char *heading)
{
    return fnmatch(columns[column].headings, name_key(heading), FNM_EXTMATCH) == 0;
}

static const char *text_of(const char *file)
{
    char *bytes = allocate(MAX_ROSTER_BYTES + 1, 1);
    const int length = read_start(file, bytes, MAX_ROSTER_BYTES);

    if (length < 0)
        fail(EXIT_BAD_INPUT, "cannot read the roster '%s': %s", file, strerror(errno));
    if (length == MAX_ROSTER_BYTES)
        fail(EXIT_BAD_INPUT, "the roster '%s' is larger than %s", file,
             bytes_text(MAX_ROSTER_BYTES));

    const char *text =
        format("%s", bytes + (starts_with(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0));
    if (strlen(bytes) < (size_t)length || strcmp(text_as_utf8(text), text) != 0)
        fail(EXIT_BAD_INPUT, "the roster '%s' is not text in UTF-8. Save it as \"CSV UTF-8\"",
             file);
    free(bytes);
    return text_replace(text_replace(text, "\r\n", "\n"), "\r", "\n");
}

static size_t known_headings(const char *line, char separator)
{
    const words cells = words_split(line, (char[]){separator, '\0'});
    size_t known = 0;

    for (size_t i = 0; i < cells.count; i++)
        for (size_t column = 0; column < COUNT_OF(columns); column++)
            known += is_heading_of(column, cells.at[i]);
    return known;
}

/** The table starts at the line, of the first few, that has the most known headings. */
static csv_table table_of(const char *file)
{
    enum { MAX_TITLE_LINES = 20 };
    const char *rest = text_of(file), *start = NULL;
    char separator = '\t'; // Comes first, so that a single column's names may have commas.
    size_t most = 0;
    csv_table table = {0};

    for (int i = 0; i <= MAX_TITLE_LINES && has_text(rest); i++) {
        const char *from = rest, *line = next_line(&rest);

        for (const char *tried = "\t,;"; *tried != '\0'; tried++) {
            if (known_headings(line, *tried) > most) {
                most = known_headings(line, separator = *tried);
                start = from;
            }
        }
    }
    if (start == NULL)
        fail(EXIT_BAD_INPUT,
             "the roster '%s' needs a row of headings, with 'Student', 'Name', 'First name' and "
             "'Last "
             "name', 'Username' or 'Email'",
             file);

    FILE *text = fmemopen((void *)start, strlen(start), "r");
    csv_table_parse(&table, text, separator);
    fclose(text);
    return table;
}

static const char *first_with_text(const char *const *texts)
{
    while (*texts != NULL && !has_text(*texts))
        texts++;
    return or_empty(*texts);
}

/** A spreadsheet may have turned 1234 into 1,234 or 1234.0. */
static const char *as_whole_number(const char *id)
{
    return fnmatch("+([0-9,])?(.+(0))", id, FNM_EXTMATCH) == 0
               ? text_replace(format("%.*s", (int)strcspn(id, "."), id), ",", "")
               : id;
}

static enrolment enrolment_in(const csv_table *table, size_t row, bool is_from_canvas)
{
    enrolment e;

    for (size_t column = 0; column < COUNT_OF(columns); column++) {
        const char **field = (const char **)((char *)&e + columns[column].field);

        *field = "";
        for (size_t i = 0; i < table->names.count && !has_text(*field); i++)
            if (is_heading_of(column, table->names.cells[i]))
                *field = name_tidied(csv_table_text(table, row, table->names.cells[i]));
    }
    e.name =
        first_with_text(ARGUMENTS(e.name, name_tidied(format("%s %s", e.first_name, e.last_name)),
                                  e.login, e.email, e.id_number, e.id));
    e.id = as_whole_number(e.id);
    // Any other ID is the institution's, and Canvas would take it for that of some other student.
    if (!is_from_canvas && fnmatch("*[!0-9] +([0-9])", e.id, FNM_EXTMATCH) != 0) {
        e.id_number = has_text(e.id_number) ? e.id_number : e.id;
        e.id = "";
    }
    return e;
}

static bool is_same_person(const enrolment *a, const enrolment *b)
{
    return strcmp(a->name, b->name) == 0 && strcmp(a->id, b->id) == 0 &&
           strcmp(a->login, b->login) == 0 && strcmp(a->email, b->email) == 0 &&
           strcmp(a->id_number, b->id_number) == 0;
}

roster roster_read(const char *file)
{
    csv_table table = table_of(file);
    roster r = {0};

    for (size_t i = 0; i < table.names.count; i++)
        r.is_from_canvas |= starts_with(name_key(table.names.cells[i]), "sis") ||
                            (i == 2 && strcmp(words_join((words){table.names.cells, 3}, ","),
                                              "Student,ID,Section") == 0);
    for (size_t row = 0; row < table.count; row++) {
        const enrolment e = enrolment_in(&table, row, r.is_from_canvas);
        // Canvas's export has a row of the points possible, and a student may be in two sections.
        bool is_new = has_text(e.name) && strcmp(name_key(e.name), "pointspossible") != 0;

        for (size_t i = 0; i < r.count && is_new; i++)
            is_new = !is_same_person(&r.rows[i], &e);
        if (is_new)
            *APPEND(r.rows, r.count) = e;
    }
    csv_table_free(&table);
    if (r.count == 0)
        fail(EXIT_BAD_INPUT, "the roster '%s' has no student", file);
    return r;
}

/** The names under which a platform or an instructor may have filed someone's work. */
static words keys_of(const enrolment *e, const char *(*key)(const char *name))
{
    const char *comma = strchr(e->name, ',');
    const char *last = comma != NULL ? format("%.*s", (int)(comma - e->name), e->name)
                       : strrchr(e->name, ' ') != NULL ? strrchr(e->name, ' ') + 1
                                                       : e->name;
    const char *first = comma != NULL ? comma + 1 : format("%.*s", (int)(last - e->name), e->name);
    words keys = {0};

    for (const char *const *name = ARGUMENTS(
             format("%s%s", first, last), format("%s%s", last, first),
             format("%s%s", e->first_name, e->last_name),
             format("%s%s", e->last_name, e->first_name), e->login, e->email,
             format("%.*s", (int)strcspn(e->email, "@"), e->email), e->id_number, e->sis_id, e->id);
         *name != NULL; name++)
        if (has_text(key(*name)))
            WORDS_ADD(&keys, key(*name));
    return keys;
}

/** The ways to tell that a student is the one of a row, from the surest down. */
typedef enum { BY_ID, BY_NAME, BY_PLAIN_NAME, METHOD_COUNT } method;

/** A Moodle worksheet's ID is "Participant 1234". Moodle's other IDs are not those of a download.
 */
static bool has_same_id(const student *s, const enrolment *e)
{
    return s->platform == CANVAS ? strcmp(s->platform_id, e->id) == 0
                                 : s->platform == MOODLE &&
                                       fnmatch(format("*[!0-9] %s", s->platform_id), e->id, 0) == 0;
}

typedef struct {
    student *owner;
    bool is_named;    /**< Some work has its name or ID, though perhaps another row's too. */
    bool is_disputed; /**< Two students of a platform match it. */
} row_use;

static void find_row(student *s, const roster *r, const words *keys, row_use *uses)
{
    const char *const own[] = {
        [BY_NAME] = name_key(s->name), [BY_PLAIN_NAME] = name_plain_key(s->name)};
    const method last = s->platform == CANVAS && r->is_from_canvas ? BY_ID : BY_PLAIN_NAME;
    size_t found = 0;

    for (method m = BY_ID; m <= last && found == 0; m++) {
        for (size_t i = 0; i < r->count; i++) {
            if (m == BY_ID ? has_same_id(s, &r->rows[i])
                           : words_have(keys[i * METHOD_COUNT + m], own[m])) {
                s->enrolled = &r->rows[i];
                uses[i].is_named = true;
                found++;
            }
        }
    }
    if (found != 1)
        s->mismatch = found == 0 ? "nobody on the roster has that name or ID"
                                 : "several on the roster have that name";
}

/** Work that the instructor has added by hand counts as the student's latest upload. */
static void merge(student *into, student *added)
{
    for (const upload *u = added->uploads; u < added->uploads + added->upload_count; u++) {
        *APPEND(into->uploads, into->upload_count) = *u;
        into->uploads[into->upload_count - 1].number = SIZE_MAX;
    }
    added->upload_count = 0;
}

static void claim_row(student *s, row_use *use)
{
    if (use->owner == NULL)
        use->owner = s;
    else if (s->platform == NO_PLATFORM && use->owner->platform != NO_PLATFORM)
        merge(use->owner, s);
    else
        use->is_disputed = true;
}

void roster_match(const roster *r, class_work *c)
{
    words *keys = allocate(r->count * METHOD_COUNT, sizeof *keys);
    row_use *uses = allocate(r->count, sizeof *uses);
    size_t kept = 0;

    for (size_t i = 0; i < r->count; i++) {
        keys[i * METHOD_COUNT + BY_NAME] = keys_of(&r->rows[i], name_key);
        keys[i * METHOD_COUNT + BY_PLAIN_NAME] = keys_of(&r->rows[i], name_plain_key);
    }
    FOR_STUDENTS(s, c)
    find_row(s, r, keys, uses);
    for (int by_hand = 0; by_hand < 2; by_hand++)
        FOR_STUDENTS(s, c)
    if (s->mismatch == NULL && (s->platform == NO_PLATFORM) == by_hand)
        claim_row(s, &uses[s->enrolled - r->rows]);
    FOR_STUDENTS(s, c)
    {
        if (s->mismatch == NULL && uses[s->enrolled - r->rows].is_disputed)
            s->mismatch = format("other files match %s too", s->enrolled->name);
        if (s->mismatch != NULL)
            s->enrolled = NULL;
        else
            s->name = s->enrolled->name;
        if (s->upload_count > 0)
            c->students[kept++] = *s;
    }
    c->count = kept;
    for (size_t i = 0; i < r->count; i++)
        if (uses[i].owner == NULL || uses[i].is_disputed)
            *APPEND(c->students, c->count) = (student){
                r->rows[i].name, .platform_id = "", .enrolled = &r->rows[i],
                .mismatch = uses[i].is_named ? "some of these files may be theirs" : NULL};
    free(keys);
    free(uses);
}
