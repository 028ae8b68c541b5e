#include "class/summary.h"

#include "exercises/report.h"
#include "host/memory.h"
#include "host/output_file.h"

#include <stdlib.h>

static void print_outcomes(FILE *to, const class_work *c)
{
    static const outcome shown[] = {PASSES,    MISSES_THE_GOAL, WRONG,  NOT_BUILT,
                                    CUT_SHORT, OUT_OF_TIME,     MISSING};

    fprintf(to, "%-22s", "exercise");
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        fprintf(to, " %8s", shown[i] == PASSES ? "pass" : report_cause(shown[i]));
    for (size_t k = 0; k < c->exercises.count; k++) {
        size_t tally[PASSES + 1] = {0};

        FOR_STUDENTS(s, c)
        tally[s->submissions[k].grade.outcome]++;
        fprintf(to, "\n%-22s", c->exercises.first[k].id);
        for (size_t i = 0; i < COUNT_OF(shown); i++)
            fprintf(to, " %8zu", tally[shown[i]]);
    }
    fputc('\n', to);
}

/** A few words that are the same for all files with one kind of fault. NULL for other outcomes. */
static const char *kind_of_fault(const grade *g)
{
    static const char *const signs[][2] = {
        {"race: ", "a race"},
        {"out of bounds", "an access out of bounds"},
        {"misaligned", "a misaligned access"},
        {"uninitialised", "an uninitialised value"},
        {"deadlock", "a deadlock"},
        {"endless loop", "an endless loop"},
        {"not all", "a barrier or a shuffle that not all threads reach"},
        {"cannot launch", "a launch beyond the card's limits"},
        {"only about the first", "a part of a large array left out"},
        {"never wrote", "an output never written"},
        {"it refuses", "a shape refused"},
        {"changed its input", "the input changed"}};

    for (const bound *b = g->goal; g->outcome == MISSES_THE_GOAL && b < g->goal + MAX_BOUNDS; b++)
        if (is_missed(g, b))
            return format("%s too %s", measure_name(b->of), b->is_floor ? "low" : "high");
    for (size_t i = 0; i < COUNT_OF(signs) && g->outcome == WRONG; i++)
        if (strstr(or_empty(g->why), signs[i][0]) != NULL)
            return signs[i][1];
    return g->outcome == WRONG ? "another wrong result" : NULL;
}

static void print_faults(FILE *to, const class_work *c, size_t k)
{
    size_t *tally = allocate(c->count, sizeof *tally);
    words kinds = {0}, listed = {0};

    FOR_STUDENTS(s, c)
    {
        const char *kind = kind_of_fault(&s->submissions[k].grade);

        if (kind != NULL && tally[words_find(kinds, kind)]++ == 0)
            WORDS_ADD(&kinds, kind);
    }
    for (size_t count = c->count; count > 0; count--)
        for (size_t i = 0; i < kinds.count; i++)
            if (tally[i] == count)
                WORDS_ADD(&listed, format("%s (%zu)", kinds.at[i], count));
    if (listed.count > 0)
        fprintf(to, "  %s: %s\n", c->exercises.first[k].id, words_join(listed, ", "));
    free(tally);
}

static void print_list(FILE *to, const char *title, words lines)
{
    if (lines.count > 0)
        fprintf(to, "\n%s\n  %s\n", title, words_join(lines, "\n  "));
}

static words groups_of_same_code(const submission_list *list)
{
    words *members = allocate(list->count + 1, sizeof *members), groups = {0};

    for (const submission *item = list->items; item < list->items + list->count; item++)
        if (item->same_code > 0)
            WORDS_ADD(&members[item->same_code],
                      format("%s, %s", item->student, item->exercise->id));
    for (size_t group = 1; members[group].count > 0; group++)
        WORDS_ADD(&groups, format("%zu: %s", group, words_join(members[group], "; ")));
    free(members);
    return groups;
}

void summary_print(FILE *to, const class_work *c, const points_table *t)
{
    words absent = {0}, late = {0}, refused = {0}, unmatched = c->unowned;
    bool has_faults = false;

    fprintf(to, "Summary of %zu student%s\n\n", c->count, c->count > 1 ? "s" : "");
    print_outcomes(to, c);
    for (size_t i = 0; i < c->list.count; i++)
        has_faults |= kind_of_fault(&c->list.items[i].grade) != NULL;
    fputs(has_faults ? "\nWhy files are wrong, or miss the goal\n" : "", to);
    for (size_t k = 0; k < c->exercises.count; k++)
        print_faults(to, c, k);
    FOR_STUDENTS(s, c)
    {
        WORDS_ADD(&absent, s->upload_count == 0 && s->mismatch == NULL ? s->name : NULL);
        if (s->upload_count == 0 && s->mismatch != NULL)
            WORDS_ADD(&unmatched,
                      format("%s is not in the gradebook, since %s", s->name, s->mismatch));
        WORDS_ADD(&late, s->is_late ? s->name : NULL);
        for (size_t i = 0; i < s->refused.count; i++)
            WORDS_ADD(&refused, format("%s: %s", s->name, s->refused.at[i]));
        for (size_t i = 0; i < s->strays.count; i++)
            WORDS_ADD(&refused, format("%s: %s", s->name, s->strays.at[i]));
        for (size_t i = 0; i < s->upload_count && s->mismatch != NULL; i++)
            WORDS_ADD(&unmatched,
                      format("%s: %s. As '%s' it has %s points, which are not in the gradebook",
                             s->uploads[i].shown, s->mismatch, s->name,
                             points_text(class_points_earned(c, s, t))));
    }
    print_list(to,
               "The same code, but for white space and comments. Short answers can agree by chance",
               groups_of_same_code(&c->list));
    print_list(to, "Handed in nothing", absent);
    print_list(to, "Late, by Canvas. No points were taken off", late);
    print_list(to, "Not read", refused);
    print_list(to, "Files that match nobody", unmatched);
}

static void put_text(FILE *to, const void *text)
{
    fputs(text, to);
}

void summary_write(const char *file, const class_work *c, const points_table *t)
{
    text_builder text;

    summary_print(text_begin(&text), c, t);
    output_write(file, put_text, text_as_utf8(text_end(&text)));
}
