// The one sort and the one scan that the exchange is built from.
#ifndef CYTO_GPU_ALGORITHMS_CUH
#define CYTO_GPU_ALGORITHMS_CUH

#include "gpu/platform.cuh"

namespace GPU_NAMESPACE {

struct alignas(8) scan_item {
  uint32_t value;
  uint32_t starts_segment;
};

class algorithms {
public:
  explicit algorithms(device &gpu) : gpu(gpu) {}

  /// A stable sort of both arrays by `keys`.
  void sort(uint64_t *keys, uint32_t *values, uint32_t count);

  /// Each value becomes the fold of its segment up to and including itself. `operation` is an
  /// atomic other than CAS, or ATP_TRANSFER for a sum that saturates.
  void scan(scan_item *items, uint32_t count, uint32_t operation);

  // Thrust's allocator for its temporaries, which are kept for the next call.
  using value_type = char;
  char *allocate(size_t bytes);
  void deallocate(const char *start, size_t bytes) noexcept;

private:
  struct temporary {
    buffer<char> bytes;
    bool taken = false;
  };

  device &gpu;
  temporary pool[4]; // a sort holds two at most
};

} // namespace GPU_NAMESPACE

#endif
