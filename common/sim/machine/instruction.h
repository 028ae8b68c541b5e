/**
 * @file
 * A statement, decoded: the function that executes it, and that function's operands.
 *
 * The machine itself carries out whatever moves lanes, by the instruction's ::flow. For everything
 * else it calls `execute`, which a file in `ops/` has filled in.
 */
#ifndef SIM_MACHINE_INSTRUCTION_H
#define SIM_MACHINE_INSTRUCTION_H

#include "sim/ptx/program.h"

/** A set of lanes, one bit each. */
typedef uint32_t lanes;

#define NO_PC UINT32_MAX

/** The flags of instructions that touch memory, and of fences. */
enum {
    IS_ORDERED = 1, /**< Volatile, atomic or with a memory order: what PTX calls *strong*. */
    IS_VOLATILE = 2,
    IS_STORE = 4,
    IS_ATOMIC = 8,
    ACCUMULATES = 16, /**< An atomic that counts or sums. */
    REPLACES = 32,    /**< An atomic whose new value does not depend on the old one. */
    RELEASES = 64,    /**< It acts as a fence for the accesses before it... */
    ACQUIRES = 128,   /**< ...or for those after it. */
    SKIPS_L1 = 256,
    FIRST_FREE_FLAG = 512,
};

/** The threads that a strong access or a fence is meant for. */
typedef enum { BLOCK_SCOPE, CLUSTER_SCOPE, DEVICE_SCOPE, SYSTEM_SCOPE } memory_scope;

/** What an instruction does to its lanes' place in the program. */
typedef enum {
    FLOW_NEXT,
    FLOW_BRANCH,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_EXIT,
    FLOW_BARRIER,      /**< Waits for other warps. */
    FLOW_CLUSTER_WAIT, /**< Waits for other blocks. */
    FLOW_COLLECTIVE,   /**< Waits for the lanes of its mask, then runs for them all. */
    FLOW_WARPGROUP,    /**< Waits for its warpgroup, then runs for all of that. */
} flow;

struct warp;
struct instruction;

typedef void executor(struct warp *w, const struct instruction *in, lanes active);

typedef struct instruction {
    executor *execute;
    flow flow;
    uint32_t predicate, target; /**< Copied from the statement, since every step reads them. */
    bool predicate_is_negated;
    bool is_reconvergence_point; /**< Lanes that diverged at a branch meet again here. */

    ptx_type type, source_type;
    ptx_type second_source_type; /**< Of a product's B. */
    uint32_t d, a, b, c, e;      /**< The registers of the destination and of up to four sources. */
    uint32_t second_d;           /**< The `q` of `p|q`. */
    uint32_t mask;  /**< The register that says which lanes take part in a collective. */
    int mode;       /**< Which operation, where an executor has several. */
    unsigned flags; /**< Modifiers; each family has its own. */
    int rounding;   /**< An `FE_` mode. */

    state_space space;
    state_space source_space; /**< Of a bulk copy, whose `space` is its destination's. */
    memory_scope scope;
    uint64_t offset;        /**< Added to the address in register `a`. */
    uint64_t second_offset; /**< Added to the address in register `b`, in a copy. */
    bool is_plain_access;   /**< An `ld` or an `st`. */
    bool is_non_coherent;   /**< It reads through a cache that writes do not update. */
    uint8_t allowed_spaces; /**< The state spaces that it may touch, one bit each. */
    bool is_matrix;         /**< It moves or multiplies a matrix that is spread over the warp. */
    bool is_async;          /**< The instruction starts an ::async_work. */
    bool is_uncounted; /**< A texture fetch or an `mbarrier`: a card counts no request for it. */
    uint32_t *vector;  /**< The registers of its `{...}` operands, one after another. */
    uint32_t vector_length;

    uint32_t post_dominator;   /**< The next instruction that is certain to follow, or `NO_PC`. */
    uint32_t reconvergence_pc; /**< The post-dominator, if lanes may diverge here. Else `NO_PC`. */

    bool steers;            /**< Its result leads to a predicate, or into an `atomicCAS`. */
    uint8_t unused_results; /**< One bit for each destination that nothing reads. */

    const statement *source;
} instruction;

#endif
