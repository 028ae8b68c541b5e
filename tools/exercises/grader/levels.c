#include "exercises/grader/levels.h"

#include "exercises/grader/goal.h"
#include "exercises/grader/measuring.h"

#include <string.h>

/** Enough for a few counts or flags, even where the input is tiny. */
enum { FREE_DOWNLOAD_BYTES = 256 };

/** Adds the bound on `downloaded_bytes`, unless the problem has its own for the level *right*. */
static void keep_work_on_device(bound *goal, const problem *p)
{
    const uint64_t input_bytes =
        (p->input_counts[0] + p->input_counts[1]) * facts_of(p->shape.type).scalar_bytes;

    for (; goal->is_set; goal++)
        if (goal->of == DOWNLOADED_BYTES && goal->needed_for == LEVEL_RIGHT)
            return;
    *goal = (bound){DOWNLOADED_BYTES,
                    input_bytes / 16 + FREE_DOWNLOAD_BYTES,
                    true,
                    .is_hidden = true,
                    .needed_for = LEVEL_RIGHT,
                    .at = p->shape};
}

/** Lowers the grade's level to what the counts at that shape allow. */
static void judge_at(shape at, const sim_profile *counted, grade *g)
{
    const level before = g->level;

    for (const bound *b = g->goal; b->is_set; b++) {
        if (!is_same_size(b->at, at))
            continue;
        g->found[b - g->goal] = measure_of(counted, b->of);
        if (is_missed(g, b) && b->needed_for <= g->level)
            g->level = b->needed_for - 1;
    }
    if (g->level < before) {
        g->why = NULL;
        g->judged = (shape){{at.size[0], at.size[1], at.size[2]}};
        goal_explain(g, counted, g->level + 1, &at);
    }
}

static bool is_first_at_its_shape(const exercise *e, const bound *b)
{
    for (const bound *earlier = e->goal; earlier < b; earlier++)
        if (is_same_size(earlier->at, b->at))
            return false;
    return !is_same_size(b->at, e->counted);
}

void levels_find(const exercise *e, element_type type, count_at_shape count, grade *g)
{
    sim_profile counted = {0};
    const problem p = count(e->counted, type, &counted, g);
    const grade at_first_shape = *g;

    memcpy(g->goal, e->goal, sizeof g->goal);
    keep_work_on_device(g->goal, &p);
    g->level = LEVEL_BEST;
    g->judged = e->counted;
    judge_at(e->counted, &counted, g);
    sim_profile_free(&counted);
    for (const bound *b = e->goal; b->is_set; b++) {
        if (!is_first_at_its_shape(e, b))
            continue;
        counted = (sim_profile){0};
        count(b->at, type, &counted, g);
        judge_at(b->at, &counted, g);
        sim_profile_free(&counted);
    }
    if (g->level > top_level(e))
        g->level = top_level(e);
    g->error = at_first_shape.error;
    memcpy(g->measured, at_first_shape.measured, sizeof g->measured);
}
