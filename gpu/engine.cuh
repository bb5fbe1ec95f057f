// A world as the host sees it: the owner of its memory, and the launches that make up each call.
#ifndef CYTO_GPU_ENGINE_CUH
#define CYTO_GPU_ENGINE_CUH

#include "gpu/world.cuh"

namespace GPU_NAMESPACE {

struct host_call {
  uint32_t service, agent;
  cyto_cell rd, rs; // the result replaces rd
};

/// The host's copies of the state. Each is fetched when it is first wanted after a change.
struct views {
  range agents = {0, 0};
  mirror<cyto_agent_view> summaries;
  mirror<uint64_t> offsets; // where each agent's arrays start in `arrays`
  mirror<uint32_t> arrays;

  bool has_logs = false;
  buffer<group, ON_HOST> groups;
  buffer<log_entry, ON_HOST> rings;
  buffer<cyto_broadcast, ON_HOST> log;

  bool has_shared = false;
  buffer<uint32_t, ON_HOST> shared;
};

struct engine {
  explicit engine(const cyto_setup &setup) : setup(setup), gpu(setup), parallel(gpu) {}

  template <class Kernel, class... Arguments>
  void launch(uint64_t threads, Arguments... arguments) {
    gpu.launch<Kernel>(threads, w, arguments...);
  }
  /// Waits for the device, and brings `counts` up to date.
  void read_counts() { gpu.download(&counts, w.counts, 1); }

  const cyto_setup &setup;
  device gpu; // declared before the buffers, which it must outlive
  algorithms parallel;
  world w = {};
  tally counts = {};
  uint32_t living = 0;
  uint32_t running_count = 0;
  uint32_t stayed = 0; // those of `running` that their last slice left runnable

  buffer<char> arrays[48]; // those of `w` that never grow
  buffer<uint8_t> code;
  buffer<uint64_t> keys;
  buffer<uint32_t> origins;
  buffer<scan_item> folds;
  buffer<letter> letters;
  buffer<uint32_t> free_letters;
  uint32_t letter_capacity = 0;
  buffer<log_entry> log;
  buffer<uint32_t> retiring[2];
  mirror<cyto_output> outputs;
  mirror<host_call> host_calls;
  buffer<cyto_cell> written;
  views shown;
};

// layout.cu
uint64_t device_bytes(const cyto_setup &setup);
void populate(engine &e);

// slice.cu
void run_slices(engine &e);

// exchange.cu
void exchange(engine &e);

// memory.cu
void apply_stores(engine &e);
void apply_atomics(engine &e);
void apply_transfers(engine &e);

// letters.cu
void reclaim_letters(engine &e);
void deliver_letters(engine &e);

// broadcasts.cu
void append_broadcasts(engine &e);
void move_cursors(engine &e);
void retire_broadcasts(engine &e);

// views.cu
cyto_agent_view view_agent(engine &e, uint32_t id);
const cyto_broadcast *view_broadcasts(engine &e, uint32_t number, uint32_t *count);
const uint32_t *view_shared(engine &e);

} // namespace GPU_NAMESPACE

#endif
