#include "sim/public/html.h"

#include "host/output_file.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #1d2733; background: #fff;\n"
    "       max-width: 88em; margin: 1.5em auto; padding: 0 1em }\n"
    "h1 { font-size: 1.4em } h2 { font-size: 1.2em; margin-top: 1.6em } h3 { font-size: 1em }\n"
    "a { color: #2459b8 } .aside { color: #566270 } summary { cursor: pointer }\n"
    ".bars { border-spacing: 0.6em 0.15em } .bars td:nth-child(2) { text-align: right }\n"
    ".bars td:nth-child(3) { width: 24em; background: #eef1f5; padding: 0 }\n"
    ".bar { height: 1.2em; background: #9db8e8 } tr:first-child .bar { background: #2f6fde }\n"
    ".source { font: 12.5px/1.5 ui-monospace, monospace; overflow-x: auto; margin: 0.5em 0 }\n"
    ".line { display: flex; list-style: none } .line:target { outline: 2px solid #2f6fde }\n"
    ".line > * { flex: none } .line code { font: inherit; white-space: pre; tab-size: 4 }\n"
    ".line span { width: 6.3em; padding-right: 0.4em; text-align: right }\n"
    ".line .number { width: 4em; padding-right: 1em; color: #566270 }\n"
    "summary.line .number::before { content: '\\25b8  '; color: #2f6fde }\n"
    "[open] > summary.line .number::before { content: '\\25be  ' }\n"
    "summary.line:hover { background: #eef1f5 } .headings { color: #566270 }\n"
    ".report { white-space: pre-wrap; border-left: 4px solid #c62f2f; background: #fdf0f0;\n"
    "          margin: 0.3em 0; padding: 0.3em 0.7em }\n"
    ".report.note { border-color: #9aa5b1; background: #f3f5f7 }\n"
    "figure { margin: 0.5em 0 0.8em 3em; font: 14px system-ui, sans-serif }\n"
    "svg { font-size: 11px; text-anchor: middle } svg .name { text-anchor: start }\n"
    "rect { fill: #eef1f5 } rect.used { fill: #c5d6f4 } rect.wasted { fill: #f6bd93 }\n"
    "path { stroke: #2f6fde; opacity: 0.6 }\n"
    "td { padding-right: 1.5em } .bars td { padding-right: 0 }\n"
    "</style>\n";

void html_put_head(FILE *html, const char *title)
{
    fprintf(html, "%s<title>%s</title>\n<h1>%s</h1>\n", head, title, title);
}

void html_put_text(FILE *html, const char *text)
{
    for (; *text != '\0'; text++) {
        if (*text == '<' || *text == '>' || *text == '&' || *text == '"')
            fprintf(html, "&#%d;", *text);
        else
            fputc(*text, html);
    }
}

static void put_page(FILE *html, const void *sections)
{
    html_put_head(html, "What the simulator saw");
    rewind((FILE *)sections);
    for (int c; (c = fgetc((FILE *)sections)) != EOF;)
        fputc(c, html);
    fputs("</html>\n", html);
}

void html_write_page(const char *path, FILE *sections)
{
    output_write(path, put_page, sections);
    fprintf(stderr, "Wrote the page '%s'.\n", path);
}
