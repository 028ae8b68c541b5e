#include "sim/public/replay_page.h"

#include "host/json.h"
#include "host/output_file.h"
#include "host/text.h"

/** CMake makes this header from the files of `viewer/`. It defines `viewer_markup` and
 * `viewer_script`. */
#include "viewer_files.h"

typedef struct {
    const char *heading, *verdict;
    FILE *run;
} replay;

/** In JSON a `<` can stand only in a string, so escaping each one keeps the data from ending its
 * element. */
static void put_run(FILE *html, FILE *json)
{
    fputs("<script type=\"application/json\" id=\"run\">", html);
    if (json != NULL)
        rewind(json);
    for (int c; json != NULL && (c = getc_unlocked(json)) != EOF;) {
        if (c == '<')
            fputs("\\u003c", html);
        else
            putc_unlocked(c, html);
    }
    fputs("</script>\n", html);
}

static void put_page(FILE *html, const void *content)
{
    const replay *r = content;
    text_builder text;
    FILE *json = text_begin(&text);

    fputs("{\"heading\":", json);
    json_put_string(json, r->heading);
    fputs(",\"verdict\":", json);
    json_put_string(json, r->verdict);
    fputc('}', json);

    const char *about = text_replace(text_end(&text), "<", "\\u003c");
    fprintf(html, "%s<script type=\"application/json\" id=\"about\">%s</script>\n", viewer_markup,
            about);
    put_run(html, r->run);
    fprintf(html, "<script>\n%s</script>\n</html>\n", viewer_script);
}

void replay_write_page(const char *path, const char *heading, const char *verdict, FILE *run)
{
    output_write(path, put_page, &(replay){heading, verdict, run});
}
