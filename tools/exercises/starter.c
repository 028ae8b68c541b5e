#include "exercises/starter.h"

#include "exercises/catalogue.h"
#include "exercises/migration.h"
#include "exercises/report.h"
#include "host/fail.h"
#include "host/words.h"
#include "toolchain/days.h"
#include "toolchain/source.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** In a handout's starter, opens the lines that are not copied into the workspace. */
#define FOR_THE_TOOL "//<"
/** In the workspace, this line is replaced by the student's passing answer to starter_parent(). */
#define FROM_PARENT FOR_THE_TOOL " Insert: "

/** The line after the paragraph at `start`. Blank lines within a nested block do not end it. */
static size_t paragraph_end(const source *s, size_t start, size_t indent)
{
    size_t end = start;
    bool after_blank = false;

    for (size_t i = start; i < s->count; i++) {
        const char *line = s->lines[i];
        const size_t depth = indent_of(line);

        after_blank |= *line == '\0';
        if (*line == '\0' || starts_with(line, "#pragma"))
            continue;
        if (depth < indent || (depth == indent && (after_blank || mark_in(line) != NULL ||
                                                   starts_with(line + depth, "return"))))
            break;
        after_blank = false;
        end = i + 1;
    }
    return end;
}

const exercise *answered_by_mark(const char *mark, const char *step_id, exercise_set handed_out)
{
    const exercise *last = NULL;

    for (size_t i = 0; i < handed_out.count && mark[0] == '['; i++) {
        const char *id = handed_out.exercises[i]->id, *number = strrchr(id, '/');

        if (number != NULL && strncmp(id, step_id, ++number - id) == 0 &&
            memmem(mark, strcspn(mark, "]"), number, strlen(number)) != NULL)
            last = handed_out.exercises[i];
    }
    return last;
}

static void put_with_cuts(FILE *to, const source *s, const exercise *e, exercise_set handed_out)
{
    for (size_t i = starts_with(s->lines[0], "/*") ? source_find(s, 0, "*/") + 1 : 0;
         i < s->count;) {
        const char *line = s->lines[i++], *mark = mark_in(line);
        const exercise *earlier = mark != NULL ? answered_by_mark(mark, e->id, handed_out) : NULL;
        const int indent = (int)indent_of(line);

        if (mark == NULL) {
            fprintf(to, "%s\n", line);
        } else if (earlier != NULL) {
            fprintf(to, "%*s// TODO:%s\n%*s// Take this from your answer to %s, and adapt it.\n",
                    indent, "", strchr(mark, ']') + 1, indent, "", earlier->id);
            i = paragraph_end(s, i, indent);
        } else if (mark[0] != '[' || is_problem(e)) {
            fprintf(to, "%*s// TODO: %s\n", indent, "", mark);
            i = paragraph_end(s, i, indent);
        }
    }
}

/** Prints the code of `file` without its heading, marks and TODOs, under the exercise's title. */
static void put_code_of(FILE *to, const char *file, const exercise *e)
{
    const source s = source_read(file);
    const bool has_heading = s.count > 0 && starts_with(s.lines[0], "/*");

    for (size_t i = has_heading ? source_find(&s, 0, "*/") + 1 : 0; i < s.count; i++) {
        const char *line = s.lines[i], *title = strstr(line, TITLE_FIELD);

        if (title != NULL) {
            title += strlen(TITLE_FIELD);
            fprintf(to, "%.*s%s%s\n", (int)(title - line), line, exercise_title(e),
                    title + strcspn(title, "\""));
        } else if (mark_in(line) == NULL && !starts_with(line + indent_of(line), "// TODO: ")) {
            fprintf(to, "%s\n", line);
        }
    }
}

/** Prints a `Read:` line for each quoted include, since those declare the job and the helpers. */
static void put_headers(FILE *to, const source *s, const exercise *e, const char *folder)
{
    for (size_t i = 0; i < s->count; i++) {
        if (!starts_with(s->lines[i], "#include \""))
            continue;

        const char *name = words_split(s->lines[i], "\"").at[1];
        const char *found = real_path(format("%s/%s", folder, name));
        if (found == NULL)
            fprintf(to, " * Read:      common/%s\n", name);
        else if (is_problem(e))
            fprintf(to, " * Read:      %s/%s\n", folder_in_handout(e), name);
        else
            fprintf(to, " * Read:      %s\n", found + strlen(course_root()) + 1);
    }
}

static void put_heading(FILE *to, const exercise *e, const source *solution, const char *folder,
                        const char *name)
{
    fprintf(to, "/*\n * Exercise %s. Your task:\n *\n", e->id);
    for (const char *rest = e->task, *line; (line = next_line(&rest)) != NULL;)
        fprintf(to, " * %s\n", line);
    fputs(" *\n", to);
    report_rules(to, " * ", e);
    fputs(" *\n", to);
    if (!is_problem(e))
        fprintf(to, " * Lesson:    %s/README.md\n", folder + strlen(course_root()) + 1);
    else if (access(format("%s/README.md", folder), F_OK) == 0)
        fprintf(to, " * Lesson:    %s/README.md\n", folder_in_handout(e));
    if (is_challenge(e)) // The solution's other headers would hint at its design.
        fprintf(to, " * Read:      %s/problem.h\n", folder_in_handout(e));
    else
        put_headers(to, solution, e, folder);
    fprintf(to, CHECK_FIELD "%s\n", name);
    fprintf(to, FORMAT_FIELD "%zu\n */\n",
            is_problem(e) && has_short_form(e) ? format_of(solution->name) : CURRENT_FORMAT);
}

static bool has_marks(const char *file)
{
    return has_text(text_after(file, "//> "));
}

const exercise *starter_parent(const exercise *e)
{
    const char *file = exercise_source(e);
    const bool has_parents_code = is_starter_file(file) ? has_text(text_after(file, FROM_PARENT))
                                                        : !has_text(e->starter) && !has_marks(file);

    return has_parents_code && !is_problem(e) ? exercise_of(parent_of(e->id)) : NULL;
}

/** For a problem that leaves the whole design to the student. */
static void put_empty_answer(FILE *to, const exercise *e)
{
    fprintf(to,
            "#include \"problem.h\"\n\n"
            "// TODO: Write your kernels here.\n\n"
            "static void solve(problem_job job)\n{\n"
            "    // TODO: Launch them. This function runs on the host, and the job's arrays are on "
            "the device.\n"
            "}\n\n"
            "PROBLEM_STEP(" TITLE_FIELD "%s\", .run = solve)\n",
            exercise_title(e));
}

static void put_from_solution(FILE *to, const exercise *e, exercise_set handed_out)
{
    const bool is_for_handout = handed_out.count > 0;
    const char *file = exercise_source(e);
    const source solution = source_read(file);
    const char *folder = folder_of(file);
    const bool starts_empty = is_problem(e) && !has_text(e->starter) && !has_marks(solution.name);

    if (starts_empty && has_short_form(e))
        fail(EXIT_BAD_INPUT,
             "%s has no mark. Put a comment that opens with //> before each part that the students "
             "are to write",
             from_current_folder(solution.name));
    put_heading(to, e, &solution, folder, is_for_handout ? e->id : exercise_name(e));
    if (starts_empty) {
        put_empty_answer(to, e);
    } else if (has_text(e->starter)) {
        fputs("\n// TODO: Change this code until it passes.\n\n", to);
        put_code_of(to, format("%s/%s", folder, e->starter), e);
    } else if (has_marks(solution.name)) {
        put_with_cuts(to, &solution, e, handed_out);
    } else if (is_for_handout && starter_parent(e) != NULL) {
        fprintf(to, "\n// TODO: This is your own code of %s. Change it until it meets the goal.\n",
                starter_parent(e)->id);
        fputs(FROM_PARENT "parent\n", to);
    } else {
        const char *parent = parent_of(e->id);

        fprintf(to, "\n// TODO: This is the code of %s. Change it until it meets the goal.\n\n",
                parent);
        put_code_of(to, file_of_step(parent), e);
    }
}

void starter_put(FILE *to, const exercise *e, const char *parents_answer)
{
    const char *file = exercise_source(e);

    if (!is_starter_file(file)) {
        put_from_solution(to, e, (exercise_set){0});
        return;
    }

    const source s = source_read(file);
    for (size_t i = 0; i < s.count; i++) {
        if (starts_with(s.lines[i], FROM_PARENT))
            put_code_of(to, parents_answer, e);
        else if (starts_with(s.lines[i], FORMAT_FIELD) && parents_answer != NULL)
            // The code comes from the parent's answer, so it has that answer's format.
            fprintf(to, FORMAT_FIELD "%zu\n", format_of(parents_answer));
        else if (!starts_with(s.lines[i], FOR_THE_TOOL))
            fprintf(to, "%s\n", s.lines[i]);
    }
}

void starter_put_for_handout(FILE *to, const exercise *e, exercise_set handed_out)
{
    fprintf(to, FOR_THE_TOOL " './course start %s' makes your file of this one.\n", e->id);
    fprintf(to, FOR_THE_TOOL " " TITLE_FIELD "%s\"\n", exercise_title(e));
    if (!is_problem(e))
        fprintf(to, FOR_THE_TOOL PARENT_FIELD "%s\n", parent_of(e->id));
    put_from_solution(to, e, handed_out);
}
