#include "exercises/exercise.h"

#include "toolchain/days.h"
#include "toolchain/source.h"

#include <string.h>
#include <unistd.h>

const char *exercise_source(const exercise *e)
{
    if (!is_problem(e))
        return file_of_step(e->id);

    const char *starter = format("%s/solution" STARTER_EXTENSION, e->folder);
    return access(starter, F_OK) == 0 ? starter : format("%s/solution.cu", e->folder);
}

bool has_short_form(const exercise *e)
{
    const source reference = source_read(format("%s/reference.c", e->folder));

    return source_find(&reference, 0, "problem/reference.h") == reference.count;
}

const char *folder_in_handout(const exercise *e)
{
    return is_challenge(e) ? e->folder + strlen(course_root()) + 1 : e->id;
}

const char *exercise_title(const exercise *e)
{
    return title_in(exercise_source(e));
}

const char *exercise_name(const exercise *e)
{
    const bool is_listed =
        !is_custom_problem(e) || strcmp(e->folder, format("%s/%s", course_root(), e->id)) == 0;

    return is_listed ? e->id : from_current_folder(e->folder);
}
