/**
 * @file
 * Cases that break the rules of the runtime and its libraries, or come close to breaking them.
 *
 * A case says nothing of what is right: it prints what it gets. `TOPIC.txt` holds what a card has
 * printed for the cases of `TOPIC.cu`, and compare.sh holds the simulator to that. After changing
 * a case, record its topic again on a card: `rules TOPIC > tests/rules/TOPIC.txt`.
 * docs/runtime_rules.md names the card.
 */
#ifndef TESTS_RULES_RULE_CUH
#define TESTS_RULES_RULE_CUH

#include <stddef.h>

int register_rule(const char *file, const char *name, void (*run)(void));

/** Defines a case. It runs in a process of its own, so it may leave the device in any state. */
#define RULE(name)                                                         \
    static void name(void);                                                \
    static const int name##_number = register_rule(__FILE__, #name, name); \
    static void name(void)

/** A case that crashes a card or is undefined there. It has no record: reports_test.sh runs it. */
#define UNDEFINED(name)                                                       \
    static void name(void);                                                   \
    static const int name##_number = register_rule("undefined", #name, name); \
    static void name(void)

/** Adds a word to the case's line. */
void see(const char *word);

/** Adds the name of the code, without its `cudaError` or `cuda`. */
void see(cudaError_t code);

void see_number(long long value);

/** Adds a hash of that device memory, or the error of the work before if that has failed. */
void see_hash(const void *on_device, size_t bytes);

/** Device memory that holds zeros, for which the host has waited. */
char *device_zeros(size_t bytes);

#endif
