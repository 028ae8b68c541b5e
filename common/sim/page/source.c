#include "sim/page/source.h"

#include "host/memory.h"
#include "sim/page/drawing.h"
#include "sim/public/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const counter columns[] = {GLOBAL_SECTORS, SHARED_WAVEFRONTS,  BANK_CONFLICTS, ATOMICS,
                                  BARRIERS,       DIVERGENT_BRANCHES, LANE_SLOTS};

typedef struct {
    FILE *html;
    const sim_profile *profile;
    const report_log *log;
    long section;
    counts total;
    const sim_waste *worst; /**< Its drawing is open from the start. */
} listing;

/** A file's name may hold anything, so the anchor has a hash of it (FNV-1a). */
static const char *anchor_of(sim_location where, long section)
{
    uint32_t hash = 2166136261;

    for (const char *c = where.file; *c != '\0'; c++)
        hash = (hash ^ (uint8_t)*c) * 16777619;
    return format("s%ld-%x-%u", section, hash, where.line);
}

void source_put_link(FILE *html, sim_location where, long section)
{
    fprintf(html, "<a href=\"#%s\">", anchor_of(where, section));
    html_put_text(html, sim_location_text(where));
    fputs("</a>", html);
}

void source_put_pointer(FILE *html, const logged_report *r, long section)
{
    fprintf(html, "<div class=\"report %s\">See the %s at ", r->kind, r->kind);
    source_put_link(html, r->lines[0], section);
    fputs(".</div>\n", html);
}

void source_put_report(FILE *html, const logged_report *r)
{
    fprintf(html, "<div class=\"report %s\">%s: ", r->kind, r->kind);
    html_put_text(html, r->text);
    fputs("</div>\n", html);
}

static const char *count_text(uint64_t count)
{
    const int thousands = count < 100000 ? 0 : (int)log10((double)count + 0.5) / 3;

    if (thousands == 0)
        return count > 0 ? format("%lu", count) : "";
    return format("%s %c", ratio_text((double)count / pow(1000, thousands)), " kMGTPE"[thousands]);
}

/** The heat is the line's share of all that its column has counted. */
static void put_counts(const listing *l, sim_location where)
{
    counts sum = {{0}};

    for (const sim_site *s = l->profile->sites; s < l->profile->sites + l->profile->site_count; s++)
        if (is_same_line(s->where, where))
            counts_add(&sum, &s->counts);
    for (const counter *c = columns; c < columns + COUNT_OF(columns); c++) {
        const double share = (double)sum.of[*c] / (double)l->total.of[*c];

        if (sum.of[*c] > 0)
            fprintf(l->html,
                    "<span title=\"%lu %s, %.0f%% of all\" style=\"background: rgba(232, 131, 58, "
                    "%.2f)\">%s</span>",
                    sum.of[*c], counter_heading(*c), 100 * share, 0.8 * sqrt(share),
                    count_text(sum.of[*c]));
        else if (l->total.of[*c] > 0)
            fputs("<span></span>", l->html);
    }
}

/** A report stands whole at its first line, and the others that it names point there. */
static void put_if_named(const listing *l, const logged_report *r, sim_location where)
{
    size_t i = 0;

    while (i < r->line_count && !is_same_line(r->lines[i], where))
        i++;
    if (i == 0 && r->line_count > 0)
        source_put_report(l->html, r);
    else if (i < r->line_count)
        source_put_pointer(l->html, r, l->section);
}

static void put_line(const listing *l, sim_location where, const char *text)
{
    const sim_waste *accesses = l->profile->accesses, *end = accesses + l->profile->access_count;
    bool has_drawing = false;

    for (const sim_waste *a = accesses; a < end; a++)
        has_drawing |= is_same_line(a->where, where);
    if (has_drawing)
        fprintf(l->html, "<details%s>", is_same_line(l->worst->where, where) ? " open" : "");
    fprintf(l->html, "<%s class=\"line\" id=\"%s\">", has_drawing ? "summary" : "div",
            anchor_of(where, l->section));
    put_counts(l, where);
    fprintf(l->html, "<span class=\"number\">%u</span><code>", where.line);
    html_put_text(l->html, text);
    fprintf(l->html, "</code></%s>\n", has_drawing ? "summary" : "div");
    for (const sim_waste *a = accesses; a < end; a++)
        if (is_same_line(a->where, where))
            drawing_put(l->html, a);
    if (has_drawing)
        fputs("</details>\n", l->html);
    for (size_t i = 0; i < l->log->report_count; i++)
        put_if_named(l, &l->log->reports[i], where);
}

static void put_file(const listing *l, const char *name)
{
    FILE *file = fopen(name, "r");
    char *text = NULL;
    size_t room = 0;

    fputs("<h3>", l->html);
    html_put_text(l->html, from_current_folder(name));
    fputs("</h3>\n", l->html);
    if (file == NULL) {
        fputs("<p>It cannot be read any more.</p>\n", l->html);
        return;
    }
    fputs("<div class=\"source\"><div class=\"line headings\">", l->html);
    for (const counter *c = columns; c < columns + COUNT_OF(columns); c++)
        if (l->total.of[*c] > 0)
            fprintf(l->html, "<span>%s</span>", counter_heading(*c));
    fputs("</div>\n", l->html);
    for (uint32_t number = 1; getline(&text, &room, file) >= 0; number++) {
        text[strcspn(text, "\r\n")] = '\0';
        put_line(l, (sim_location){name, number}, text);
    }
    fputs("</div>\n", l->html);
    free(text);
    fclose(file);
}

typedef struct {
    const char **names;
    size_t count;
} file_list;

static void add_file(file_list *files, const char *name)
{
    for (size_t i = 0; i < files->count && name != NULL; i++)
        if (strcmp(files->names[i], name) == 0)
            return;
    if (name != NULL)
        *APPEND(files->names, files->count) = name;
}

void source_put_all(FILE *html, const sim_profile *p, const report_log *log, long section)
{
    const listing l = {html, p, log, section, sim_profile_total(p), sim_profile_worst_line(p)};
    file_list files = {0};

    for (const logged_report *r = log->reports; r < log->reports + log->report_count; r++)
        for (size_t i = 0; i < r->line_count; i++)
            add_file(&files, r->lines[i].file);
    for (size_t i = 0; i < p->launch_count; i++)
        add_file(&files, p->launches[i].where.file);
    for (size_t i = 0; i < p->site_count; i++)
        add_file(&files, p->sites[i].where.file);
    for (size_t i = 0; i < files.count; i++)
        put_file(&l, files.names[i]);
    free(files.names);
}
