"""What this machine can do."""

import ctypes
import os
import platform

import torch

from namesake.runtime.gpu_access import refuse_cpu

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
# oneDNN compiles a bf16 kernel for each shape, and each that it keeps takes up to a megabyte. Its default of
# 1,024 is too few for the demo's batches. Long sentences come in more shapes than a job has memory for.
KERNELS_KEPT = 3072


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    refuse_cpu(
        f"torch {torch.__version__}", "Install a CUDA build of torch that suits the GPU and its driver."
    )
    return torch.device("cpu")


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_tile")))


def describe_device(device: torch.device) -> str:
    name = torch.cuda.get_device_name(device) if device.type == "cuda" else f"{platform.machine()} CPU"
    return f"{name}, {'bf16' if has_bf16(device) else 'no bf16'}"


def keep_freed_memory() -> None:
    """Stop glibc from handing each large tensor back to the kernel, only to fault it in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, 1 << 30)
        mallopt(M_TRIM_THRESHOLD, 1 << 30)


def prepare_for_training() -> None:
    keep_freed_memory()
    avoid_plans_by_shape()
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, str(KERNELS_KEPT))


def avoid_plans_by_shape() -> None:
    """cuDNN's attention makes a plan for each new shape. The other fused kernels need none."""
    torch.backends.cuda.enable_cudnn_sdp(False)


def is_out_of_memory(error: RuntimeError) -> bool:
    """Only CUDA's allocator raises a class of its own."""
    signs = ("out of memory", "can't allocate memory", "CUBLAS_STATUS_ALLOC_FAILED")
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in signs)
