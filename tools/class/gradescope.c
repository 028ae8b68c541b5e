#include "class/gradescope.h"

#include "exercises/report.h"
#include "host/json.h"
#include "host/output_file.h"

typedef struct {
    const submission_list *list;
    const points_table *points;
} results;

static void put_results(FILE *json, const void *content)
{
    const results *r = content;

    fputs("{\"tests\": [", json);
    for (const submission *s = r->list->items; s < r->list->items + r->list->count; s++) {
        text_builder report;

        report_in_full(text_begin(&report), s);
        fprintf(json, "%s\n  {\"name\": ", s > r->list->items ? "," : "");
        json_put_string(json, s->exercise->id);
        fprintf(json, ", \"score\": %s, \"max_score\": %s, \"output\": ",
                points_text(points_earned(r->points, s)),
                points_text(points_possible(r->points, s->exercise)));
        json_put_string(json, text_end(&report));
        fputc('}', json);
    }
    fputs("\n]}\n", json);
}

void gradescope_write(const char *file, const submission_list *list, const points_table *t)
{
    output_write(file, put_results, &(results){list, t});
}
