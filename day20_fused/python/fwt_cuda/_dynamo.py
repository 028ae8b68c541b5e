"""Tells Dynamo, the first stage of torch.compile, about the functions that it cannot trace.

Loading Dynamo would add seconds to `import fwt_cuda`. So this module is imported only while a call
is being compiled: Dynamo runs an import statement when it comes to one.
"""

import torch

from . import _dispatch, _torch_state

# The next stage of the compiler can trace an autograd.Function that has rules for jvp and vmap.
torch.compiler.allow_in_graph(_dispatch.with_all_rules)  # type: ignore[no-untyped-call]


@torch.compiler.assume_constant_result  # type: ignore[untyped-decorator]
def transforms_being_traced() -> tuple[str, ...]:
    """Dynamo enters each transform of torch.func that it traces, so the real answer is right."""
    return _torch_state.torch_func_transforms()
