#include "class/feedback.h"

#include "exercises/report.h"
#include "host/fail.h"
#include "host/output_file.h"
#include "sim/public/html.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const class_work *class;
    const student *student;
    const points_table *points;
} page;

/** The student's name, without what Windows forbids in a file's name. */
static const char *file_name_of(const student *s)
{
    enum { MAX_NAME_BYTES = 150 };
    char *name = strndup(s->name, MAX_NAME_BYTES);

    for (char *c = name; *c != '\0'; c++)
        if (strchr("/\\:*?\"<>|", *c) != NULL || (c == name && strchr(".-", *c) != NULL))
            *c = '_';

    const char *kept = text_as_utf8(name);
    free(name);
    return kept;
}

/** A name that was changed, or that differs from another only by case, gets the student's number.
 */
static const char *page_path(const char *folder, const class_work *c, const student *s)
{
    bool is_distinct = strcmp(file_name_of(s), s->name) == 0;

    FOR_STUDENTS(other, c)
    is_distinct &= other == s || strcasecmp(other->name, s->name) != 0;
    return format("%s/%s%s.html", folder, file_name_of(s),
                  is_distinct ? "" : format("_%td", s - c->students + 1));
}

static void put_page(FILE *html, const void *content)
{
    const page *p = content;
    const submission *first = p->student->submissions, *end = first + p->class->exercises.count;

    html_put_head(html, "Your feedback");
    fputs("<p>", html);
    html_put_text(html, p->student->name);
    fprintf(html, ": %s of %s points.</p>\n<table>\n",
            points_text(class_points_earned(p->class, p->student, p->points)),
            points_text(class_points_possible(p->class, p->points)));
    for (const submission *item = first; item < end; item++) {
        fprintf(html, "<tr><td><a href=\"#exercise%td\">", item - first);
        html_put_text(html, item->exercise->id);
        fprintf(html, "</a><td>%s of %s<td>%s\n", points_text(points_earned(p->points, item)),
                points_text(points_possible(p->points, item->exercise)), report_verdict(item));
    }
    fputs("</table>\n", html);
    for (const submission *item = first; item < end; item++) {
        text_builder report;

        report_in_full(text_begin(&report), item);
        fprintf(html, "<pre id=\"exercise%td\" class=\"report%s\">", item - first,
                item->grade.outcome == PASSES ? " note" : "");
        html_put_text(html, text_as_utf8(text_end(&report)));
        fputs("</pre>\n", html);
    }
    fputs("</html>\n", html);
}

static void make_folder(const char *folder)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        fail(EXIT_BAD_INPUT, "cannot make the folder '%s': %s", folder, strerror(errno));
}

void feedback_check(const char *folder, const class_work *c, char *const *command_line)
{
    if (access(folder, F_OK) != 0) {
        make_folder(folder);
        rmdir(folder); // A run that fails is to leave nothing behind.
        return;
    }
    FOR_STUDENTS(s, c)
    output_check(page_path(folder, c, s), FEEDBACK_OUTPUT, command_line);
}

void feedback_write(const char *folder, const class_work *c, const points_table *t)
{
    make_folder(folder);
    FOR_STUDENTS(s, c)
    output_write(page_path(folder, c, s), put_page, &(page){c, s, t});
    if (find_paths(folder, "*.html").count > c->count)
        fprintf(stderr, "note: '%s' also has %zu pages that are not from this run.\n", folder,
                find_paths(folder, "*.html").count - c->count);
}
