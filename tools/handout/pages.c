#include "handout/pages.h"

#include "toolchain/source.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

/** Prints a line of Markdown, in which a link to a missing file is replaced by the link's text. */
static void put_line(FILE *to, const char *line, const char *folder)
{
    for (const char *middle; (middle = strstr(line, "](")) != NULL;) {
        const char *target = middle + 2, *end = strchr(target, ')');
        const char *start = memrchr(line, '[', middle - line);
        const char *file = format("%s/%.*s", folder, (int)strcspn(target, "#)"), target);

        if (start == NULL || end == NULL || starts_with(target, "http") ||
            access(file, F_OK) == 0) {
            fprintf(to, "%.*s", (int)(target - line), line);
            line = target;
            continue;
        }
        fprintf(to, "%.*s%.*s", (int)(start - line), line, (int)(middle - start - 1), start + 1);
        line = end + 1;
    }
    fprintf(to, "%s\n", line);
}

static void strip_page(const edition *e, const char *name)
{
    const source page = source_read(name);
    FILE *to = edition_create(e, name + strlen(e->folder) + 1);
    const char *folder = folder_of(page.name);
    bool is_in_code = false;

    for (size_t i = 0; i < page.count; i++) {
        const char *line = page.lines[i];
        const bool is_solution = starts_with(line, "<details><!-- solution -->");

        is_in_code ^= starts_with(line, "```");
        if (is_solution && i >= 2 && starts_with(page.lines[i - 2], "#"))
            fputs("Your edition leaves this part out, since it gives the answer.\n\n", to);
        if (is_solution)
            i = source_find(&page, i, "</details>");
        // HTML comments are dropped too: they are for the tests, and some quote the solutions.
        if (is_solution || starts_with(line, "<!-- "))
            i += i + 1 < page.count && page.lines[i + 1][0] == '\0';
        else if (is_in_code)
            fprintf(to, "%s\n", line);
        else
            put_line(to, line, folder);
    }
    edition_close(to);
}

static void write_front_page(const edition *e)
{
    FILE *to = edition_create(e, "README.md");

    fputs("# A CUDA course: your edition\n\n"
          "You need to know C, and to have Linux, or else to use [the dev container or the "
          "notebook](docs/setup.md).\n"
          "You need no GPU: without one, your kernels run on a simulator. Read an exercise's "
          "lesson first, and then:\n\n"
          "```sh\n"
          "./course start      # writes the next exercise's file, in exercises/\n"
          "./course check ID   # grades it\n"
          "./course watch      # does both, at every save\n"
          "./course hint       # gives a hint\n"
          "./course run ID     # shows its counters, and on a GPU its time\n"
          "./course check      # shows your progress\n"
          "```\n\n"
          "The first command takes a few minutes: it installs what is missing, and builds the "
          "simulator.\n"
          "Hand in the folder `exercises/`. This edition has no solutions, so where a lesson runs "
          "an exercise,\n"
          "it runs your file. It also lacks the later steps that would give an exercise away, so "
          "take their\nresults from the lesson.\n\n"
          "| ID | Lesson |\n|---|---|\n",
          to);
    for (size_t i = 0; i < e->exercise_count; i++) {
        const exercise *each = e->exercises[i];
        const char *file = exercise_source(each);
        const char *folder = folder_of(file);
        const char *lesson =
            format("%s/%s",
                   is_problem(each) ? folder_in_handout(each) : folder + strlen(course_root()) + 1,
                   access(format("%s/README.md", folder), F_OK) == 0 ? "README.md" : "problem.h");

        fprintf(to, "| `%s` | [%s](%s) |\n", each->id, exercise_title(each), lesson);
    }
    fputs("\n[Exercises](docs/exercises.md) says what passes, [the simulator's "
          "page](docs/simulator.md) what a report\n"
          "means, and [the glossary](docs/glossary.md) what a word does. [Set-up](docs/setup.md) "
          "has the cures for trouble.\n",
          to);
    edition_close(to);
}

/** The ID of the workflow step that checks the exercise. Such an ID may have no slash. */
static const char *runner_id(const exercise *e, bool in_capitals)
{
    text_builder id;

    text_begin(&id);
    for (const char *c = format("exercise-%s", e->id); *c != '\0'; c++)
        fputc(*c == '/' ? '-' : in_capitals ? toupper(*c) : tolower(*c), id.stream);
    return text_end(&id);
}

/** GitHub Classroom's reporter demands these names of the workflow and of its one job. */
static void write_workflow(const edition *e)
{
    FILE *to = edition_create(e, ".github/workflows/classroom.yml");

    fputs("name: Autograding Tests\n"
          "on: [push, workflow_dispatch]\n"
          "permissions:\n  checks: write\n  actions: read\n  contents: read\n"
          "jobs:\n  run-autograding-tests:\n    runs-on: ubuntu-latest\n    steps:\n"
          "      - uses: actions/checkout@v4\n"
          "      - run: bash teaching/setup.sh\n",
          to);
    for (size_t i = 0; i < e->exercise_count; i++)
        fprintf(to,
                "      - id: %s\n"
                "        uses: classroom-resources/autograding-command-grader@v1\n"
                "        with:\n"
                "          test-name: \"%s\"\n"
                "          command: ./course check %s --backend sim\n"
                "          timeout: 5\n"
                "          max-score: 1\n",
                runner_id(e->exercises[i], false), e->exercises[i]->id, e->exercises[i]->id);
    fputs("      - uses: classroom-resources/autograding-grading-reporter@v1\n        env:\n", to);
    for (size_t i = 0; i < e->exercise_count; i++)
        fprintf(to, "          %s_RESULTS: \"${{steps.%s.outputs.result}}\"\n",
                runner_id(e->exercises[i], true), runner_id(e->exercises[i], false));
    fputs("        with:\n          runners: ", to);
    for (size_t i = 0; i < e->exercise_count; i++)
        fprintf(to, "%s%s", runner_id(e->exercises[i], false),
                i + 1 < e->exercise_count ? "," : "\n");
    edition_close(to);
}

void edition_write_pages(const edition *e)
{
    FILE *ignored = edition_create(e, ".gitignore");

    fputs("/build/\n/.toolkit*/\n__pycache__/\n/exercises/replay.html\n", ignored);
    edition_close(ignored);
    write_front_page(e);
    write_workflow(e);

    const words pages = find_paths(e->folder, "{*,*/*,*/challenges/*}/*.md");
    for (size_t i = 0; i < pages.count; i++)
        strip_page(e, pages.at[i]);
}
