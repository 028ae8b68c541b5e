/**
 * @file
 * One simulated card, with all that outlasts a launch. Devices have nothing in common.
 */
#ifndef SIM_MACHINE_DEVICE_H
#define SIM_MACHINE_DEVICE_H

#include "sim/machine/allocation.h"
#include "sim/machine/card_model.h"
#include "sim/machine/report_log.h"
#include "sim/machine/texture.h"
#include "sim/machine/timeline.h"
#include "sim/os/os.h"
#include "sim/public/options.h"

/** A front end turns these into its own error codes. */
typedef enum {
    SIM_SUCCESS,
    // Why a launch was refused:
    SIM_INVALID_SIZE,
    SIM_TOO_MUCH_SHARED_MEMORY,
    SIM_TOO_MANY_REGISTERS,
    SIM_INVALID_CLUSTER_SIZE,
    SIM_COOPERATIVE_GRID_TOO_LARGE,
    // Why a launch was ended:
    SIM_ILLEGAL_ADDRESS,
    SIM_MISALIGNED_ADDRESS,
    SIM_ILLEGAL_INSTRUCTION,
    SIM_INVALID_PC,
    SIM_LAUNCH_FAILURE,
    SIM_LAUNCH_TIMEOUT,
    SIM_FAILED_ASSERTION,
    SIM_NOT_SUPPORTED,
} sim_error;

typedef struct {
    struct device *device;
    const char *name; /**< As the user wrote it. */
    program program;
    /** What ptxas gave each thread. PTX does not say, so both are 0 unless a front end knows. */
    int registers, stack_bytes;
    bool allows_large_clusters;
    int max_dynamic_shared; /**< What the program has opted in to; negative if it has not. */
} kernel;

/** The PTX of one source file, with its variables in the device's memory. */
typedef struct loaded_module {
    struct loaded_module *older;
    struct device *device;
    module module;
    bool is_usable;   /**< False if it could not be read. */
    kernel **kernels; /**< The kernels that have been asked for so far. */
    size_t kernel_count;
    char text[];
} loaded_module;

typedef struct device {
    sim_options settings;
    card_model card;
    heap heap;
    size_t stack_limit; /**< For each thread: `cudaLimitStackSize`. */
    texture_table textures;
    timeline timeline;
    report_log reports;
    loaded_module *modules; /**< A list, the newest first. */
    /** The first fault. As on a card, it ends all other launches, and fails every later call. */
    sim_error sticky_error;
    uint64_t order_seed; /**< For the random order of the next launch's blocks. */
    void *host_sites;    /**< A tree for `tsearch`. */
    os_mutex *mutex;     /**< Protects what the host threads of one launch share. */
    /** What a kernel calls to launch another. NULL if the front end does not have that. */
    const struct device_runtime *device_runtime;
    size_t pending_launch_limit; /**< How many such launches may be unfinished at once. */
    attachment *attachments;
} device;

#endif
