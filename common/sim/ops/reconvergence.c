/**
 * @file
 * Finds where the lanes that a branch parts will meet again: its immediate post-dominator, the
 * first instruction that lies on every path from the branch to the routine's end.
 *
 * This is the iterative algorithm of Cooper, Harvey and Kennedy, on the reversed flow graph.
 * Nodes are instructions, counted from the routine's first; one more stands for its end.
 */
#include "sim/ops/reconvergence.h"

#include "host/memory.h"

#include <stdlib.h>

#define NONE UINT32_MAX

typedef struct {
    uint32_t successors[2];
    uint32_t first_edge_in; /**< Edge 2 n + s leads from node n to its successor s. */
    uint32_t next_edge_in[2];
    uint32_t rank; /**< In post-order from the end; NONE if the end cannot be reached. */
    bool seen;
    uint32_t post_dominator;
} node;

static void add_edges(const instruction *code, uint32_t first_pc, node *nodes, uint32_t end)
{
    for (uint32_t n = 0; n <= end; n++)
        nodes[n] = (node){{NONE, NONE}, NONE, {NONE, NONE}, NONE, false, NONE};
    for (uint32_t n = 0; n < end; n++) {
        const instruction *in = &code[first_pc + n];
        const bool jumps =
            in->flow == FLOW_BRANCH || in->flow == FLOW_RETURN || in->flow == FLOW_EXIT;

        if (jumps)
            nodes[n].successors[0] = in->flow == FLOW_BRANCH ? in->target - first_pc : end;
        if (!jumps || in->predicate != ZERO_REGISTER)
            nodes[n].successors[1] = n + 1;
        for (uint32_t s = 0; s < 2; s++) {
            if (nodes[n].successors[s] != NONE) {
                node *successor = &nodes[nodes[n].successors[s]];

                nodes[n].next_edge_in[s] = successor->first_edge_in;
                successor->first_edge_in = 2 * n + s;
            }
        }
    }
}

/** Walks the edges backwards from the end, depth first. Returns how many nodes it ranked. */
static uint32_t rank_nodes(node *nodes, uint32_t end, uint32_t *by_rank)
{
    uint32_t *stack = allocate(end + 1, sizeof *stack);
    uint32_t depth = 0, ranked = 0;

    stack[depth++] = end;
    while (depth > 0) {
        node *top = &nodes[stack[depth - 1]];
        const uint32_t edge = top->first_edge_in;

        if (edge == NONE) {
            top->rank = ranked;
            by_rank[ranked++] = stack[--depth];
            continue;
        }
        node *from = &nodes[edge / 2];
        top->first_edge_in = from->next_edge_in[edge % 2];
        if (!from->seen)
            stack[depth++] = edge / 2;
        from->seen = true;
    }
    free(stack);
    return ranked;
}

static uint32_t common_post_dominator(const node *nodes, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (nodes[a].rank < nodes[b].rank)
            a = nodes[a].post_dominator;
        else
            b = nodes[b].post_dominator;
    }
    return a;
}

static bool refine(node *nodes, node *n)
{
    uint32_t found = NONE;

    for (int s = 0; s < 2; s++) {
        const uint32_t successor = n->successors[s];

        if (successor != NONE && nodes[successor].post_dominator != NONE)
            found = found == NONE ? successor : common_post_dominator(nodes, found, successor);
    }

    const bool changed = found != n->post_dominator;
    n->post_dominator = found;
    return changed;
}

void program_find_reconvergence(program *p, const routine *r)
{
    const uint32_t end = r->end_pc - r->first_pc;
    node *nodes = allocate(end + 1, sizeof *nodes);
    uint32_t *by_rank = allocate(end + 1, sizeof *by_rank);

    add_edges(p->code, r->first_pc, nodes, end);
    const uint32_t ranked = rank_nodes(nodes, end, by_rank);
    nodes[end].post_dominator = end;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t rank = ranked - 1; rank-- > 0;)
            changed |= refine(nodes, &nodes[by_rank[rank]]);
    }

    for (uint32_t n = 0; n < end; n++) {
        instruction *in = &p->code[r->first_pc + n];
        const bool may_part =
            in->flow == FLOW_CALL || (in->flow == FLOW_BRANCH && in->predicate != ZERO_REGISTER);

        in->post_dominator =
            nodes[n].post_dominator < end ? r->first_pc + nodes[n].post_dominator : NO_PC;
        if (may_part && in->post_dominator != NO_PC) {
            in->reconvergence_pc = in->post_dominator;
            p->code[in->reconvergence_pc].is_reconvergence_point = true;
        }
    }
    free(nodes);
    free(by_rank);
}
