#include "exercises/progress_report.h"

#include "driver/step_id.h"
#include "exercises/workspace.h"

#include <string.h>

static const char *command_for(const exercise *e)
{
    return format("./course %s %s", workspace_standing(e) == NOT_STARTED ? "start" : "check",
                  e->id);
}

/** The first challenge of that day which has not passed, or NULL. */
static const exercise *open_challenge_of(const char *day)
{
    const exercise_range all = all_challenges();

    for (const exercise *e = all.first; e < all.first + all.count; e++)
        if (step_id_selects(day, e->id) && workspace_standing(e) != PASSED)
            return e;
    return NULL;
}

void progress_print_challenges(const exercise *passed)
{
    const exercise *next = workspace_next(passed);
    const bool ends_its_day = next == NULL || !step_id_selects(day_of(passed->id), next->id);
    const exercise *challenge = ends_its_day ? open_challenge_of(day_of(passed->id)) : NULL;

    if (challenge != NULL && challenge != next)
        printf("This day has challenges too, in which you design the kernel: %s\n",
               command_for(challenge));
}

void progress_print_next(const exercise *passed)
{
    const exercise *next = workspace_next(passed);

    // A later day's challenges need that day's lessons, so any open exercise comes before them.
    if (passed != NULL && is_challenge(passed) && workspace_next(NULL) != NULL &&
        (next == NULL || !step_id_selects(day_of(passed->id), next->id)))
        next = workspace_next(NULL);
    if (passed != NULL && !is_problem(passed))
        progress_print_challenges(passed);
    if (next != NULL)
        printf("Next: %s\n", command_for(next));
    else
        printf("Every %s has passed.\n",
               passed != NULL && is_challenge(passed) ? "challenge" : "exercise");
}

static const char *standing_text(const exercise *e, standing so_far)
{
    static const char *const names[] = {"-", "started", "changed since it passed", "passed"};

    if (!e->has_levels || so_far < CHANGED_SINCE_PASSING)
        return names[so_far];
    return format("%s; highest level: %s", names[so_far], level_name(workspace_level(e)));
}

/** Returns how many have passed. */
static size_t print_standings(exercise_range range)
{
    size_t passed = 0;

    for (const exercise *e = range.first; e < range.first + range.count; e++) {
        const standing so_far = workspace_standing(e);

        printf("%-20s %-30s %s\n", e->id, exercise_title(e), standing_text(e, so_far));
        passed += so_far == PASSED;
    }
    return passed;
}

void progress_print(void)
{
    const exercise_range all = all_exercises(), required = required_exercises();
    const exercise_range optional = {all.first + required.count, all.count - required.count};
    const exercise_range challenges = all_challenges();
    const size_t passed = print_standings(required);

    if (optional.count > 0) {
        puts("\nOptional tracks, which count towards no total.");
        print_standings(optional);
    }
    if (challenges.count > 0 && challenges.first == all.first + all.count) {
        puts(
            "\nChallenges, in which you design the kernel. Their levels are right, good and best.");

        const size_t met = print_standings(challenges);
        printf("\nChallenges: %zu passed, out of %zu.", met, challenges.count);
    }
    printf("\nExercises: %zu of %zu passed. ", passed, required.count);
    progress_print_next(NULL);
}
