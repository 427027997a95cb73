"""Times those of NPP, PyTorch and CuPy that it finds, on a 4K GRAY8 frame from stdin."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import ctypes
import statistics
import sys
import time
from ctypes import Structure, byref, c_int, c_short, c_size_t, c_void_p
from pathlib import Path

WIDTH, HEIGHT = 3840, 2160
# From nppdefs.h.
MASK_3X3, SOBEL, NORM_L2, REPLICATE = 200, 0, 2, 2

# One iteration of gpuanisodiff kappa=30, a thread a pixel.
DIFFUSION = """
extern "C" __global__ void diffuse (const float *in, float *out, int width, int height)
{
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float here = in[y * width + x], sum = 0;

  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++) {
      float d = in[min (max (y + dy, 0), height - 1) * width + min (max (x + dx, 0), width - 1)]
          - here;

      if (dx || dy)
        sum += (dx && dy ? 0.5f : 1) * __fdividef (d, 1 + d * d * (1.0f / 900));
    }
  out[y * width + x] = here + sum * (1.0f / 7);
}
"""


class Pair(Structure):
    _fields_ = ("x", c_int), ("y", c_int)


class StreamContext(Structure):
    _fields_ = (("stream", c_void_p), ("device", c_int), ("limits", c_int * 3),
                ("shared_bytes", c_size_t), ("capability", c_int * 2), ("zeros", c_int * 4))


def time_on_gpu(run, synchronize, batch=10):
    def time_batch():
        start = time.perf_counter()
        for _ in range(batch):
            run()
        synchronize()
        return (time.perf_counter() - start) / batch
    return statistics.median(time_batch() for _ in range(7))


def call(function, *arguments):
    if status := function(*arguments):
        raise RuntimeError(f"{function.__name__} returned {status}")


def load_npp():
    """From NVIDIA's package on PyPI, or from the CUDA toolkit."""
    found = [path for folder in sys.path for path in Path(folder).glob("nvidia/*/lib/libnppif.so*")]
    found += Path("/usr/local/cuda/lib64").glob("libnppif.so*")
    if not found:
        raise OSError("no libnppif.so in Python's nvidia packages or /usr/local/cuda/lib64")
    ctypes.CDLL(next(found[0].parent.glob("libnppc.so*")), ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(found[0])


def time_npp(frame):
    npp = load_npp()
    sobel = npp.nppiGradientVectorSobelBorder_8u16s_C1R_Ctx
    canny = npp.nppiFilterCannyBorder_8u_C1R_Ctx
    cuda, context, number = ctypes.CDLL("libcuda.so.1"), c_void_p(), c_int()
    call(cuda.cuInit, 0)
    call(cuda.cuDevicePrimaryCtxRetain, byref(context), 0)
    call(cuda.cuCtxSetCurrent, context)

    def attribute(which):
        call(cuda.cuDeviceGetAttribute, byref(number), which, 0)
        return number.value

    def allocate(size):
        address = c_void_p()
        call(cuda.cuMemAlloc_v2, byref(address), c_size_t(size))
        return address

    # The numbers are those of CUdevice_attribute, for NppStreamContext's fields.
    stream = StreamContext(None, 0, tuple(map(attribute, (16, 39, 1))), attribute(8),
                           (attribute(75), attribute(76)))
    size, source, target = Pair(WIDTH, HEIGHT), allocate(len(frame)), allocate(2 * len(frame))
    call(cuda.cuMemcpyHtoD_v2, source, frame, c_size_t(len(frame)))
    call(npp.nppiFilterCannyBorderGetBufferSize, size, byref(number))
    scratch, picture = allocate(number.value), (source, WIDTH, size, Pair(0, 0))

    yield "NPP: Sobel's magnitude", time_on_gpu(
        lambda: call(sobel, *picture, None, 0, None, 0, target, 2 * WIDTH, None, 0, size, MASK_3X3,
                     NORM_L2, REPLICATE, stream), cuda.cuCtxSynchronize)
    yield "NPP: Canny", time_on_gpu(
        lambda: call(canny, *picture, target, WIDTH, size, SOBEL, MASK_3X3, c_short(50),
                     c_short(150), NORM_L2, REPLICATE, scratch, stream), cuda.cuCtxSynchronize)


def time_pytorch(frame):
    import torch
    values = torch.frombuffer(bytearray(frame), dtype=torch.uint8).cuda()
    yield "PyTorch: topk of 12", time_on_gpu(
        lambda: torch.topk(values, 12, largest=False), torch.cuda.synchronize)


def time_cupy(frame):
    import cupy
    picture, kernel = cupy.frombuffer(frame, cupy.uint8), cupy.RawKernel(DIFFUSION, "diffuse")

    def run():
        state, spare = picture.astype(cupy.float32), cupy.empty(picture.size, cupy.float32)
        for _ in range(15):
            kernel((WIDTH // 32, HEIGHT // 8), (32, 8),
                   (state, spare, cupy.int32(WIDTH), cupy.int32(HEIGHT)))
            state, spare = spare, state
        return (state + 0.5).astype(cupy.uint8)
    yield "CuPy: 15 iterations of diffusion", time_on_gpu(run, cupy.cuda.Device().synchronize)


def main():
    frame, missing = sys.stdin.buffer.read(), []
    assert len(frame) == WIDTH * HEIGHT, f"{len(frame)} bytes are no 4K frame"
    print("\n| Peers on 4K GRAY8 that is on the device | ms |\n|---|--:|")
    for name, peer in {"NPP": time_npp, "PyTorch": time_pytorch, "CuPy": time_cupy}.items():
        try:
            for work, seconds in peer(frame):
                print(f"| {work} | {1e3 * seconds:.4f} |", flush=True)
        except Exception as error:  # Whatever stops one peer belongs in the report.
            missing.append(f"- {name} did not run: {error}")
    print("", *missing, sep="\n")


if __name__ == "__main__":
    main()
