# make bench                              every table, also those of other folders
# make bench-peers ROWS='fib crc'         one agent beside other interpreters
# make bench-populations ROWS=ring        many agents
# make bench-threads ROWS=hash            two threads against one
# make bench-scaling ROWS=waiting         growth, memory and start; all also take ENGINE= and RUNS=

BENCH := $(BUILD)/bench
# The baseline is plain scalar code from gcc, whatever builds the rest.
SCALAR_FLAGS := -O2 -I. -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno \
  -fno-tree-vectorize -fno-optimize-sibling-calls

# The kernels. Those in assembly are gathered in $(BENCH)/kernels, with the written ones.

KERNEL_SOURCES := $(addprefix tests/bench/kernels/,kernels.c held_out.c) $(BENCH)/kernels/large.c
KERNELS := $(KERNEL_SOURCES) tests/bench/kernels/kernels.h
KERNEL_FILES := $(notdir $(wildcard tests/bench/kernels/*.s)) large.s
ASSEMBLY_KERNELS := $(foreach folder,kernels doubt,$(KERNEL_FILES:%=$(BENCH)/$(folder)/%))
LARGE_LUA := $(addprefix $(BENCH)/kernels/,large_lua.lua large_luajit.lua)

$(BENCH)/write-large: tests/bench/kernels/write_large.c tests/bench/random.h
	$(call say,CC) gcc $(SCALAR_FLAGS) $< -o $@
$(BENCH)/kernels/large.c $(BENCH)/kernels/large.s $(LARGE_LUA): $(BENCH)/write-large
	$(call say,WRITE) $< $(@F) > $@
$(BENCH)/kernels/%.s: tests/bench/kernels/%.s
	$(call say,COPY) cp $< $@
$(BENCH)/doubt/%.s: $(BENCH)/kernels/%.s tests/bench/kernels/doubt.sed
	$(call say,WRITE) sed -f tests/bench/kernels/doubt.sed $< > $@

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
	$(call say,CC) clang-22 --target=wasm32 $(SCALAR_FLAGS) $(VARIANT_FLAGS) -ffreestanding \
	  -fvisibility=default -nostdlib -Wl,--no-entry,--export-dynamic $(KERNEL_SOURCES) -o $@
$(BENCH)/branches.wasm: VARIANT_FLAGS := -DKEEP_BRANCH

# The programs that measure

bench_objects = $(call objects,$(1:%=tests/bench/%.c))
$(call bench_objects,peers populations scaling) $(call objects,tests/examples_kernels.c): \
  C_FLAGS += -DBUILD_FOLDER='"$(BUILD)"'

WORLD_OBJECTS := $(call bench_objects,worlds measure process) $(BASELINE_OBJECTS)
POPULATIONS_OBJECTS := $(call bench_objects,populations) $(WORLD_OBJECTS)

$(BENCH)/peers: $(call bench_objects,peers measure process)
$(BENCH)/populations: $(POPULATIONS_OBJECTS) $(LIBRARY_OBJECTS)
$(BENCH)/threads $(BENCH)/scaling: $(BENCH)/%: $(call bench_objects,%) $(WORLD_OBJECTS) $(LIBRARY_OBJECTS)
$(addprefix $(BENCH)/,peers populations threads scaling):
	$(call say,LINK) $(CXX) $(CFLAGS) $^ -ljansson $(LIBRARY_LIBS) -o $@

.PHONY: bench-clang-build
bench-clang-build:
	@$(MAKE) --silent BUILD=$(BUILD)/clang CC=clang-22 CXX=clang++-22 CUDA=no $(BUILD)/clang/cyto

WANTED_MODULES := $(if $(shell command -v wasm3 || command -v iwasm),$(WASM_MODULES))
BENCH_FLAGS = $(ENGINE:%=--engine %) $(RUNS:%=--runs %)

.PHONY: bench bench-peers bench-populations bench-threads bench-scaling
bench-peers: $(BENCH)/peers $(BENCH)/native $(BENCH)/native-double $(BUILD)/cyto \
  bench-clang-build $(ASSEMBLY_KERNELS) $(LARGE_LUA) $(WANTED_MODULES)
bench-populations: $(BENCH)/populations $(WANTED_MODULES)
bench-threads: $(BENCH)/threads
bench-scaling: $(BENCH)/scaling $(BUILD)/cyto
bench-peers bench-populations bench-threads bench-scaling:
	@$(BENCH)/$(@:bench-%=%) $(BENCH_FLAGS) $(ROWS)

# A make for each table, so that nothing is built or timed while another is timed.
TABLES = peers populations threads scaling ir shaders library exports $(if $(filter yes,$(MPI)),mpi)
bench:
	@for table in $(TABLES); do $(MAKE) bench-$$table && echo || exit; done
