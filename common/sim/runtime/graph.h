/**
 * @file
 * A graph: pieces of work that are kept and not done, and which of them wait for which.
 *
 * While a stream is being captured, what is put into it becomes a node. The node waits for the
 * stream's *tails*, which are its last node and those of the events that it has waited for since.
 */
#ifndef SIM_RUNTIME_GRAPH_H
#define SIM_RUNTIME_GRAPH_H

#include "sim/machine/timeline.h"

/** The first member of a struct that has all that `run` needs. */
typedef struct work {
    void (*run)(const struct work *self);
    size_t bytes; /**< Of that whole struct. */
    operation described;
} work;

typedef struct {
    size_t *positions; /**< The nodes' positions in their graph. */
    size_t count;
} node_set;

typedef struct {
    size_t position;
    work *work; /**< NULL in a node that only joins others. */
    node_set awaited;
} node;

/** A node waits only for earlier ones, so their order is one in which they can run. */
typedef struct graph {
    node **nodes;
    size_t node_count;
} graph;

/** Where a stream or an event stands in a capture. Its `graph` is NULL if it is in none. */
typedef struct {
    graph *graph;
    node_set tails;
} capture;

void node_set_add(node_set *to, const node_set *more);

/** Adds a copy of the work, which may be NULL, after the tails. The copy is then the only tail. */
node *capture_add(capture *c, const work *w);

/** Adds copies of all nodes of `child` after the tails. The copies become tails too. */
void capture_add_graph(capture *c, const graph *child);

void capture_end(capture *c);

/** Whether the tails wait for every other node. */
bool capture_is_joined(const capture *c);

/** Adds copies of all nodes of `from` to the empty graph `to`. */
void graph_copy(graph *to, const graph *from);

/** Frees its nodes, and leaves it empty. */
void graph_clear(graph *g);

#endif
