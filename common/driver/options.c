#include "driver/options.h"

#include "host/card.h"
#include "host/fail.h"
#include "host/output_file.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void show_help(const char *command, audience who)
{
    printf(who == FOR_PROFILE ? "usage: %s ID [OPTION...]\n\nAsks Nsight Compute what holds back "
                                "the kernels of an ID such as day15, day15/fwt or\n"
                              : "usage: %s [ID] [OPTION...]\n\nVerifies and times every step, or "
                                "those of an ID such as day15, day15/fwt or\n",
           command);
    puts("day15/fwt/04. The path of a step's file or folder is an ID too.\n\n"
         "  --size SIZE[,SIZE...]  N for fwt, COUNT for reduce, RxC for transpose, MxNxK for gemm\n"
         "                         and hopper. N may be a range, such as 8..20\n"
         "  --dtype TYPE[,TYPE...] such as float32 or bfloat16, or all that a step takes: all\n"
         "  --batch COUNT          vectors in one call of fwt or quantize\n"
         "  --tune VALUE[,...]     sweep a step's own number, such as a coarsening factor\n"
         "  --op OPERATOR          for reduce: sum (default), product, min or max\n"
         "  --csv FILE             write the rows there as well");
    if (who != FOR_PROFILE)
        puts(
            "  --seed NUMBER          of the random input (default 1)\n"
            "  --counters             on a GPU, add the simulator's counters\n"
            "  --by GROUP             list them by kernel, launch, line, instruction or interval\n"
            "  --order ORDER          simulate the blocks in forward, reverse or random order\n"
            "  --estimate             with no GPU: estimate the times at full size, and their "
            "bounds\n"
            "  --html FILE            the same, and write a page with the source and its counters\n"
            "  --replay FILE          write a page on which you step through a block of one step");
    puts("  --card h100|h200       the card to estimate for (default h100)");
    if (who != FOR_DAY)
        puts("  --backend gpu|sim      default: the GPU if one works, else the simulator\n"
             "  --arch NUMBER          compute capability to build for, such as 75 or 90");
    exit(EXIT_SUCCESS);
}

size_t parse_number(const char *option, const char *text, size_t least, size_t most)
{
    const char *rest = text;
    size_t number;

    if (!read_number(&rest, &number) || *rest != '\0' || number < least || number > most)
        fail(EXIT_BAD_INPUT, "%s takes a whole number from %zu to %zu, not '%s'", option, least,
             most, text);
    return number;
}

/** Reads one of "12" or "64x32x16", and returns how many numbers it had; 0 if it is malformed. */
static int read_size(const char **text, shape *into)
{
    for (int dimensions = 1; dimensions <= MAX_DIMENSIONS; dimensions++) {
        if (!read_number(text, &into->size[dimensions - 1]))
            return 0;
        if (**text != 'x')
            return dimensions;
        ++*text;
    }
    return 0;
}

static void add_size(options *o, shape size)
{
    if (o->sizes.count == MAX_SHAPES)
        fail(EXIT_BAD_INPUT, "--size takes at most %d sizes", MAX_SHAPES);
    o->sizes.shapes[o->sizes.count++] = size;
}

/** Moves past a "..20" that follows the number `first`. Without one, `last` is `first`. */
static bool read_range_end(const char **text, size_t first, size_t *last)
{
    *last = first;
    if (!starts_with(*text, ".."))
        return true;
    *text += 2;
    return read_number(text, last) && *last >= first;
}

static void parse_sizes(options *o, const char *text)
{
    const char *rest = text;

    o->size_text = text;
    o->sizes.count = 0;
    do {
        shape size = {0};
        const int dimensions = read_size(&rest, &size);
        size_t last = size.size[0];

        if (dimensions == 0 || (dimensions == 1 && !read_range_end(&rest, size.size[0], &last)) ||
            (*rest != ',' && *rest != '\0') || (o->sizes.count > 0 && dimensions != o->dimensions))
            fail(EXIT_BAD_INPUT,
                 "--size takes sizes such as 12, 8,12,16, 8..20 or 64x32x16, not '%s'", text);
        o->dimensions = dimensions;
        do
            add_size(o, size);
        while (size.size[0]++ < last);
    } while (*rest++ == ',');
}

static void parse_types(options *o, const char *text)
{
    o->types_text = text;
    o->types = strcmp(text, "all") == 0 ? ALL_TYPES : 0;
    for (const char *rest = text; o->types != ALL_TYPES; rest++) {
        const char *name = format("%.*s", (int)strcspn(rest, ","), rest);
        element_type type = 0;

        while (type < TYPE_COUNT && strcmp(name, facts_of(type).name) != 0)
            type++;
        if (type == TYPE_COUNT)
            fail(EXIT_BAD_INPUT,
                 "--dtype takes all, or some of float32, float64, float16, bfloat16, int32, int64, "
                 "complex64 and complex128, not '%s'",
                 text);
        o->types |= TYPE(type);
        rest += strlen(name);
        if (*rest == '\0')
            break;
    }
}

static void parse_tunables(options *o, const char *text)
{
    const char *rest = text;

    o->tune_text = text;
    o->tunable_count = 0;
    do {
        size_t value, last;

        if (!read_number(&rest, &value) || !read_range_end(&rest, value, &last) ||
            last > INT32_MAX || last - value >= MAX_SHAPES - o->tunable_count ||
            (*rest != ',' && *rest != '\0'))
            fail(EXIT_BAD_INPUT,
                 "--tune takes up to %d whole numbers, such as 1,2,4 or 1..8, not '%s'", MAX_SHAPES,
                 text);
        while (value <= last)
            o->tunables[o->tunable_count++] = (int)value++;
    } while (*rest++ == ',');
}

static reduction parse_operator(const char *text)
{
    for (reduction op = 0; op < REDUCTION_COUNT; op++)
        if (strcmp(text, reduction_name(op)) == 0)
            return op;
    fail(EXIT_BAD_INPUT, "--op takes sum, product, min or max, not '%s'", text);
}

const char *parse_backend(const char *text)
{
    if (strcmp(text, "gpu") != 0 && strcmp(text, "sim") != 0)
        fail(EXIT_BAD_INPUT, "--backend takes gpu or sim, not '%s'", text);
    return text;
}

static void group_counters(options *o, const char *by)
{
    o->by = grouping_named(by);
    o->counters = o->lists_counters = true;
}

/** Whether `who` may give the option for which getopt_long() has returned `code`. */
static bool is_offered(int code, audience who)
{
    if (strchr("RpLSOPEK", code) != NULL) // Those with which the tool calls a day's program.
        return who == FOR_DAY;
    if (code == 'B' || code == 'A')
        return who != FOR_DAY;
    return (code != 'H' && code != 'Y') || who != FOR_PROFILE;
}

static size_t most_rows(const options *o)
{
    enum { DEFAULT_SIZES = 2, DEFAULT_TYPES = 3 };

    return (o->tunable_count > 0 ? o->tunable_count : 1) *
           (o->sizes.count > 0 ? o->sizes.count : DEFAULT_SIZES) *
           (o->types != 0 ? __builtin_popcount(o->types) : DEFAULT_TYPES);
}

static void choose_simulator(options *o)
{
    if (o->backend != NULL && strcmp(o->backend, "gpu") == 0)
        fail(EXIT_BAD_INPUT, "%s comes from the simulator, so it cannot go with --backend gpu",
             o->replay != NULL ? "--replay"
             : o->html != NULL ? "--html"
                               : "an estimate");
    o->backend = "sim";
    o->arch = estimate_arch(o->estimates_for, o->arch);
}

options options_parse(int argc, char **argv, const char *command, audience who)
{
    static const struct option known[] = {
        {"size", required_argument, NULL, 's'},     {"dtype", required_argument, NULL, 'd'},
        {"batch", required_argument, NULL, 'b'},    {"seed", required_argument, NULL, 'r'},
        {"csv", required_argument, NULL, 'c'},      {"backend", required_argument, NULL, 'B'},
        {"arch", required_argument, NULL, 'A'},     {"tune", required_argument, NULL, 't'},
        {"op", required_argument, NULL, 'o'},       {"counters", no_argument, NULL, 'C'},
        {"by", required_argument, NULL, 'g'},       {"order", required_argument, NULL, 'e'},
        {"once", no_argument, NULL, 'O'},           {"profiled", no_argument, NULL, 'P'},
        {"save", required_argument, NULL, 'S'},     {"without-edges", no_argument, NULL, 'E'},
        {"kernels-only", no_argument, NULL, 'K'},   {"results", required_argument, NULL, 'R'},
        {"sections", required_argument, NULL, 'p'}, {"estimate", no_argument, NULL, 'i'},
        {"card", required_argument, NULL, 'a'},     {"html", required_argument, NULL, 'H'},
        {"replay", required_argument, NULL, 'Y'},   {"all-cards", required_argument, NULL, 'L'},
        {"help", no_argument, NULL, 'h'},           {0},
    };
    options o = {.seed = 1};

    for (int code; (code = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (is_offered(code, who) ? code : '?') {
        case 's': parse_sizes(&o, optarg); break;
        case 'd': parse_types(&o, optarg); break;
        case 'b': o.batch = parse_number("--batch", optarg, 1, (size_t)1 << 40); break;
        case 't': parse_tunables(&o, optarg); break;
        case 'o': o.op = parse_operator(optarg); break;
        case 'r': o.seed = parse_number("--seed", optarg, 0, SIZE_MAX); break;
        case 'c': o.csv = optarg; break;
        case 'B': o.backend = parse_backend(optarg); break;
        case 'A': o.arch = (int)parse_number("--arch", optarg, OLDEST_ARCH, 999); break;
        case 'C': o.counters = true; break;
        case 'g': group_counters(&o, optarg); break;
        case 'e': o.order = block_order_named(optarg); break;
        case 'i':
        case 'a': o.estimates_for = estimate_card_after(o.estimates_for, optarg); break;
        case 'H': o.html = optarg; break;
        case 'Y': o.replay = optarg; break;
        case 'R': o.results = optarg; break;
        case 'p': o.sections = optarg; break;
        case 'L': o.all_cards = optarg; break;
        case 'S': o.save = optarg; break;
        case 'O': o.once = true; break;
        case 'P': o.profiled = true; break;
        case 'E': o.without_edges = true; break;
        case 'K': o.kernels_only = true; break;
        case 'h': show_help(command, who);
        default: fail(EXIT_BAD_INPUT, "'%s --help' lists the options that it takes", command);
        }
    }
    if (argc - optind > 1)
        fail(EXIT_BAD_INPUT, "one ID at a time: '%s' is one too many", argv[optind + 1]);
    if (optind < argc)
        o.id = argv[optind];
    if (most_rows(&o) > MAX_SHAPES)
        fail(EXIT_BAD_INPUT,
             "--size, --tune and --dtype together make more than %d rows for a step", MAX_SHAPES);
    output_check(o.csv, CSV_OUTPUT, argv);
    output_check(o.html, HTML_OUTPUT, argv);
    output_check(o.replay, REPLAY_OUTPUT, argv);
    if (o.html != NULL && o.estimates_for == NO_ESTIMATE)
        o.estimates_for = ESTIMATE_FOR_H100;
    if (o.replay != NULL && o.estimates_for != NO_ESTIMATE)
        fail(EXIT_BAD_INPUT,
             "an estimate computes no values, so --replay cannot go with --estimate or --html");
    if (o.estimates_for != NO_ESTIMATE || o.replay != NULL)
        choose_simulator(&o);
    return o;
}
