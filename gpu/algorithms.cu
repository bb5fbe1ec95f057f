// The only file that includes Thrust, which is slow to compile.
#include "gpu/algorithms.cuh"

// The two builds use different versions of Thrust, whose symbols must not meet.
#define THRUST_CUB_WRAPPED_NAMESPACE GPU_NAMESPACE
#ifdef __CUDACC__
// Nothing need wait for the device, since the pool's blocks are reused in the order of one stream.
#define POLICY thrust::cuda::par_nosync
#else
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP
#define POLICY thrust::cpp::par
#endif

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

namespace GPU_NAMESPACE {

/// Associative, which is all that a scan asks of it.
struct segmented_fold {
  uint32_t operation;

  GPU_CODE scan_item operator()(scan_item earlier, scan_item later) const {
    if (later.starts_segment) return later;
    const uint32_t value = operation == CYTO_ATP_TRANSFER
                               ? add_doubts(earlier.value, later.value)
                               : atomic_result(operation, earlier.value, later.value, 0);
    return {value, earlier.starts_segment};
  }
};

void algorithms::sort(uint64_t *keys, uint32_t *values, uint32_t count) {
  if (count > 1) thrust::stable_sort_by_key(POLICY(*this), keys, keys + count, values);
}

void algorithms::scan(scan_item *items, uint32_t count, uint32_t operation) {
  if (count > 1)
    thrust::inclusive_scan(POLICY(*this), items, items + count, items, segmented_fold{operation});
}

char *algorithms::allocate(size_t bytes) {
  for (temporary &block : pool) {
    if (block.taken) continue;
    char *start = block.bytes.reserve(gpu, bytes);
    block.taken = true;
    return start;
  }
  throw failure{CYTO_ERROR_DEVICE, {0, 0, "Thrust asked for more temporaries than the pool holds"}};
}

void algorithms::deallocate(const char *start, size_t) noexcept {
  for (temporary &block : pool)
    if (block.bytes.data() == start) block.taken = false;
}

} // namespace GPU_NAMESPACE
