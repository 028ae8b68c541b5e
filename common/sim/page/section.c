#include "sim/page/section.h"

#include "sim/page/source.h"
#include "sim/public/html.h"

#include <stdlib.h>

enum { MAX_SHOWN_LAUNCHES = 100 };

static void put_paragraph(FILE *html, const char *style, const char *text)
{
    fprintf(html, "<p class=\"%s\">", style);
    html_put_text(html, text);
    fputs("</p>\n", html);
}

static void put_bars(FILE *html, const sim_estimate *e, long section)
{
    bottleneck order[BOTTLENECK_COUNT];

    fputs("<table class=\"bars\">\n", html);
    for (size_t place = 0, shown = sim_estimate_rank(e, order); place < shown; place++) {
        const sim_need *need = &e->needs[order[place]];

        fprintf(html, "<tr><td>%s<td>%s<td><div class=\"bar\" style=\"width: %.1f%%\"></div><td>",
                bottleneck_title(order[place]), time_text(need->time_us),
                100 * need->time_us / e->total.time_us);
        if (need->line_share > 0 && need->line.file != NULL) {
            fprintf(html, "%.0f%% at ", 100 * need->line_share);
            source_put_link(html, need->line, section);
        }
        fputc('\n', html);
    }
    fputs("</table>\n", html);
}

static void put_estimates(FILE *html, const sim_profile *p, long section)
{
    size_t count;
    sim_launch_group *groups = sim_profile_group_launches(p, &count);

    for (const sim_launch_group *g = groups; g < groups + count && g < groups + MAX_SHOWN_LAUNCHES;
         g++) {
        put_paragraph(html, "verdict", sim_launch_verdict(g));
        if (g->first->estimate.failure != NULL)
            continue;
        put_bars(html, &g->first->estimate, section);
        put_paragraph(html, "aside", sim_launch_remarks(g->first));
    }
    if (count > MAX_SHOWN_LAUNCHES)
        fprintf(html, "<p>%zu more launches are not shown.</p>\n", count - MAX_SHOWN_LAUNCHES);

    const estimate all = sim_profile_estimate(p, p->estimated_for);
    if (p->launch_count > 1 && all.time_us > 0)
        fprintf(html,
                "<p>All launches, with copies and memsets on the device: an estimated %s.</p>\n",
                time_text(all.time_us));
    free(groups);
}

void section_put(FILE *html, const sim_profile *p, report_log *log, const char *heading,
                 const char *failure)
{
    const long section = ftell(html);

    fputs("<section><h2>", html);
    html_put_text(html, heading);
    fputs("</h2>\n", html);
    if (failure != NULL)
        put_paragraph(html, "report", failure);
    for (size_t i = 0; i < log->report_count; i++) {
        const logged_report *r = &log->reports[i];

        if (r->line_count == 0)
            source_put_report(html, r);
        else
            source_put_pointer(html, r, section);
    }
    if (p->launch_count > 0 && p->estimated_for != NO_ESTIMATE) {
        fprintf(html, "<p class=\"aside\">Estimated for an %s. %s</p>\n",
                estimate_card_name(p->estimated_for), estimate_caveat());
        put_estimates(html, p, section);
    }
    if (p->access_count > 0)
        put_paragraph(
            html, "aside",
            "The darker a count, the larger the line's share of it. If only some blocks "
            "were run, the counts are scaled up to all, a launch that repeats an earlier one is "
            "not counted, and no races were looked for. Choose a line with an arrow to "
            "see which lane hits which bank or sector.");
    source_put_all(html, p, log, section);
    fputs("</section>\n", html);
    log->report_count = 0;
}
