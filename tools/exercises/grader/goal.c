#include "exercises/grader/goal.h"

#include "exercises/grader/measuring.h"
#include "exercises/grader/shapes.h"

#include <math.h>
#include <string.h>

#define MORE_ROOM 1.25

static void scale_bounds(bound *goal, double growth)
{
    for (bound *b = goal; b->is_set; b++) {
        const double limit = (double)b->limit;

        // The second shape has no more stages or terms than the counted one, and may have fewer.
        if (b->is_floor && (b->of == LAUNCHES || b->of == SHARED_BYTES))
            b->limit /= 2;
        else if (grows_with_size(b->of))
            b->limit = (uint64_t)(b->is_floor ? limit * growth / MORE_ROOM
                                              : limit * fmax(growth, 1) * MORE_ROOM);
    }
}

/** Adds the bound, unless the goal has its own. */
static void add_hidden_bound(bound *goal, measure which, uint64_t most)
{
    if (has_upper_bound(goal, which))
        return;
    while (goal->is_set)
        goal++;
    *goal = (bound){which, most, true, .is_hidden = true, .needed_for = LEVEL_RIGHT};
}

/** Bounds atomics and copies in every exercise, since they move data that no sector count shows. */
static void add_standing_bounds(bound *goal, const problem *p)
{
    const uint64_t few = (p->input_counts[0] + p->input_counts[1]) / 16;

    add_hidden_bound(goal, ATOMICS, few);
    add_hidden_bound(goal, COPIED_BYTES, few * facts_of(p->shape.type).scalar_bytes);
}

/** Advice for a missed lower bound, for which no source line can be blamed. */
static const char *lack_of(measure which)
{
    switch (which) {
    case FLOAT_ADDITIONS:
        return "The kernels add less than this problem needs: they must do the arithmetic "
               "themselves.";
    case MATRIX_PRODUCTS: return "The Tensor Cores must do the multiplying.";
    case THREADS: return "Share the work out among more threads.";
    case BUSY_PERCENT:
        return "Most threads stand idle while a few work. Share the work out evenly among them.";
    case EARLY_ADDITIONS: return "The task asks for stages that run before the first barrier.";
    case LAUNCHES: return "The task asks for more launches than these.";
    case ATOMICS: return "The task asks for atomics.";
    case SHUFFLES: return "The task asks for shuffles.";
    case SHARED_REQUESTS:
    case SHARED_BYTES: return "The task asks for more use of shared memory than this.";
    case REGISTERS:
        return "A thread has too few registers to hold the values that the task gives it.";
    case BLOCK_DIMENSIONS:
    case GRID_DIMENSIONS:
        return "Give the launch a dim3 with more than one block, or thread, along y.";
    case LOADS_IN_FLIGHT:
        return "A thread waits for each load before it starts the next. Give the loop of loads "
               "constant bounds, so that the compiler unrolls it, and starts them together.";
    case OVERLAP_PERCENT:
        return "Too few of the loads from global memory are under way during the arithmetic. A "
               "thread waits where it first uses or stores the loaded value. So load into "
               "registers, compute, and only then store.";
    case ASYNC_COPIES: return "The task asks for cp.async, which needs no register for the data.";
    case BULK_COPIES:
    case BULK_READ_BYTES: return "TMA must fetch the tiles.";
    case BULK_WRITTEN_BYTES: return "TMA must store the result.";
    case BULK_BYTES_IN_FLIGHT:
        return "Too few tiles are under way at once. Ask TMA for the later stages before you wait "
               "for this one.";
    case PRODUCTS_IN_FLIGHT:
        return "Too few wgmma are under way at once. Start more of them before you wait, or let "
               "the wait leave the newest batch running.";
    case REGISTER_HANDOVERS:
        return "The task asks each warpgroup to change its number of registers.";
    case BLOCKS: return "Most SMs would have no block. Share the work out among more blocks.";
    default: return "The kernels make too little use of what this exercise is about.";
    }
}

void goal_explain(grade *g, const sim_profile *counted, level aim, const shape *at)
{
    text_builder evidence;
    FILE *to = text_begin(&evidence);
    const sim_waste *drawn = NULL;

    for (const bound *b = g->goal; b->is_set; b++) {
        if (!is_missed(g, b) || b->needed_for > aim || (at != NULL && !is_same_size(b->at, *at)))
            continue;

        const sim_waste *waste = b->is_floor ? NULL : measure_explain(to, counted, b->of);
        drawn = drawn != NULL ? drawn : waste;
        if (b->is_floor)
            fprintf(to, "%s\n", lack_of(b->of));
        g->why = format("%s%s%s is %lu, and %s %lu", or_empty(g->why), has_text(g->why) ? "; " : "",
                        measure_name(b->of), g->found[b - g->goal],
                        b->is_floor ? "must be at least" : "may be", b->limit);
    }
    if (drawn != NULL)
        sim_waste_draw(to, drawn);
    g->evidence = text_end(&evidence);
}

bool goal_is_met(const exercise *e, const problem *p, const sim_profile *counted, grade *g)
{
    const track *t = p->step->track;

    g->judged = p->shape;
    g->judged.batch *= t->has_batch;
    memcpy(g->goal, e->goal, sizeof g->goal);
    if (is_at_other_shape(e, g))
        scale_bounds(g->goal,
                     (double)elements_of(t, &p->shape) / (double)elements_of(t, &e->counted));
    add_standing_bounds(g->goal, p);
    for (const bound *b = g->goal; b->is_set; b++)
        g->found[b - g->goal] = measure_of(counted, b->of);
    goal_explain(g, counted, LEVEL_RIGHT, NULL);
    return !has_text(g->why);
}
