#include "sim/runtime/launch_rules.h"

/** CUDA 12.0 has no names for these. */
enum { SHARED_MEMORY_CARVEOUT = 14, LAST_KNOWN_ATTRIBUTE = 16 };

cudaError_t launch_check_arguments(const kernel *k, void *const *arguments)
{
    const size_t count = k->program.routines[0].function->parameter_count;

    REQUIRE_IN(k->name, count == 0 || arguments != NULL, cudaErrorInvalidValue,
               "the kernel has parameters, and the launch's array of arguments is a null pointer.");
    for (size_t i = 0; i < count; i++)
        REQUIRE_IN(k->name, arguments[i] != NULL && window_of((uint64_t)arguments[i]) == 0,
                   cudaErrorInvalidValue,
                   "element %zu of the launch's array of arguments is a %s pointer.\nThe array "
                   "holds the address of each argument: &p, not p.",
                   i, arguments[i] == NULL ? "null" : "device");
    return cudaSuccess;
}

static cudaError_t apply(launch_config *c, const cudaLaunchAttribute *a)
{
    const char *call = "cudaLaunchKernelEx";

    switch ((int)a->id) {
    case cudaLaunchAttributeClusterDimension:
        c->cluster_size = (sim_dim3){a->val.clusterDim.x, a->val.clusterDim.y, a->val.clusterDim.z};
        return cudaSuccess;
    case cudaLaunchAttributeCooperative: c->is_cooperative = a->val.cooperative; return cudaSuccess;
    case cudaLaunchAttributeProgrammaticStreamSerialization:
        c->may_start_early = a->val.programmaticStreamSerializationAllowed;
        return cudaSuccess;
    // These change only the speed.
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeClusterSchedulingPolicyPreference:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributeMemSyncDomainMap:
    case cudaLaunchAttributeMemSyncDomain:
    case SHARED_MEMORY_CARVEOUT: return cudaSuccess;
    case cudaLaunchAttributeSynchronizationPolicy:
        return refuse(call, cudaErrorInvalidValue,
                      "cudaLaunchAttributeSynchronizationPolicy is only for streams.");
    default:
        REQUIRE_IN(call, (unsigned)a->id <= LAST_KNOWN_ATTRIBUTE, cudaErrorInvalidValue,
                   "%d is no cudaLaunchAttributeID. Is numAttrs too large?", a->id);
        return refuse(call, cudaErrorNotSupported,
                      "the simulator does not have cudaLaunchAttributeID %d.", a->id);
    }
}

cudaError_t launch_apply_attributes(launch_config *c, const cudaLaunchConfig_t *config)
{
    LOCK_SIMULATOR();
    REQUIRE_IN("cudaLaunchKernelEx", config->numAttrs == 0 || config->attrs != NULL,
               cudaErrorInvalidValue, "numAttrs is %u, and attrs is a null pointer.",
               config->numAttrs);
    for (unsigned i = 0; i < config->numAttrs; i++)
        TRY(apply(c, &config->attrs[i]));
    return cudaSuccess;
}
