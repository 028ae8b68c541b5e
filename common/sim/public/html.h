/**
 * @file
 * The page that `--html` writes. It is one file with no scripts, and fetches nothing.
 *
 * Whoever has something to show adds a section to a scratch file, perhaps from another process. The
 * sections are wrapped up at the end, so a run that is cut short leaves an older page as it was.
 */
#ifndef SIM_PUBLIC_HTML_H
#define SIM_PUBLIC_HTML_H

#include <stdio.h>

/** Opens a page with the styles that the sections use, and with a heading. */
void html_put_head(FILE *html, const char *title);

/** Writes `text` so that a browser shows it as it is. */
void html_put_text(FILE *html, const char *text);

/** Writes the whole page, with all that the file `sections` holds. */
void html_write_page(const char *path, FILE *sections);

#endif
