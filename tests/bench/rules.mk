# make bench                              both tables
# make bench-peers ROWS='fib crc'         one agent beside other interpreters
# make bench-populations ROWS=ring        many agents; both also take ENGINE= and RUNS=

BENCH := $(BUILD)/bench
# The baseline is plain scalar code from gcc, whatever builds the rest.
SCALAR_FLAGS := -O2 -I. -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno \
  -fno-tree-vectorize -fno-optimize-sibling-calls

# The kernels. Those in assembly are gathered in $(BENCH)/kernels, with the written ones.

KERNEL_SOURCES := $(addprefix tests/bench/kernels/,kernels.c held_out.c) $(BENCH)/kernels/large.c
KERNELS := $(KERNEL_SOURCES) tests/bench/kernels/kernels.h
KERNEL_FILES := $(notdir $(wildcard tests/bench/kernels/*.s)) large.s
ASSEMBLY_KERNELS := $(addprefix $(BENCH)/kernels/,$(KERNEL_FILES))
LARGE_LUA := $(addprefix $(BENCH)/kernels/,large_lua.lua large_luajit.lua)

$(BENCH)/write-large: tests/bench/kernels/write_large.c tests/bench/random.h
	$(call say,CC) gcc $(SCALAR_FLAGS) $< -o $@
$(BENCH)/kernels/large.c $(BENCH)/kernels/large.s $(LARGE_LUA): $(BENCH)/write-large
	$(call say,WRITE) $< $(@F) > $@
$(BENCH)/kernels/%.s: tests/bench/kernels/%.s
	$(call say,COPY) cp $< $@

$(BENCH)/native $(BENCH)/native-double: tests/bench/kernels/native.c $(KERNELS)
	$(call say,CC) gcc $(SCALAR_FLAGS) $(VARIANT_FLAGS) $(filter %.c,$^) -o $@
$(BENCH)/native-double: VARIANT_FLAGS := -DREAL=double

BASELINE_OBJECTS := $(call objects,$(KERNEL_SOURCES) tests/bench/messages/messages.c)
$(BASELINE_OBJECTS): $(BUILD)/obj/%.o: %.c
	$(call say,CC) gcc $(SCALAR_FLAGS) -fPIC -MMD -MP -c $< -o $@
$(BUILD)/cyto-tests: $(BASELINE_OBJECTS) | $(ASSEMBLY_KERNELS)

# Some interpreters are faster with selects and some with branches, so each gets both.
WASM_MODULES := $(BENCH)/selects.wasm $(BENCH)/branches.wasm
$(WASM_MODULES): $(KERNELS)
	$(call say,CC) clang-19 --target=wasm32 $(SCALAR_FLAGS) $(VARIANT_FLAGS) -ffreestanding \
	  -fvisibility=default -nostdlib -Wl,--no-entry,--export-dynamic $(KERNEL_SOURCES) -o $@
$(BENCH)/branches.wasm: VARIANT_FLAGS := -DKEEP_BRANCH

$(call objects,tests/bench/peers.c tests/examples_kernels.c): C_FLAGS += -DBUILD_FOLDER='"$(BUILD)"'
$(BENCH)/peers: $(call objects,tests/bench/peers.c tests/bench/measure.c)
	$(call say,LINK) $(CC) $(CFLAGS) $^ -ljansson -lm -o $@

$(call objects,tests/bench/populations.c): $(wildcard tests/bench/*/*.s)
$(BENCH)/populations: $(call objects,tests/bench/populations.c tests/bench/measure.c) \
  $(BASELINE_OBJECTS) $(LIBRARY_OBJECTS)
	$(call say,LINK) $(CXX) $(CFLAGS) $^ $(LIBRARY_LIBS) -o $@

PEER_PROGRAMS := $(BENCH)/peers $(BENCH)/native $(BENCH)/native-double $(BUILD)/cyto \
  $(ASSEMBLY_KERNELS) $(LARGE_LUA) \
  $(if $(shell command -v wasm3 || command -v iwasm),$(WASM_MODULES))
BENCH_FLAGS = $(ENGINE:%=--engine %) $(RUNS:%=--runs %)

.PHONY: bench bench-peers bench-populations
bench: $(PEER_PROGRAMS) $(BENCH)/populations
	@$(BENCH)/peers $(BENCH_FLAGS)
	@echo
	@$(BENCH)/populations $(BENCH_FLAGS)
bench-peers: $(PEER_PROGRAMS)
	@$(BENCH)/peers $(BENCH_FLAGS) $(ROWS)
bench-populations: $(BENCH)/populations
	@$(BENCH)/populations $(BENCH_FLAGS) $(ROWS)
