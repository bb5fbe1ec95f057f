HANDLER_PARTS := 1 2 3 4 5 6 7 8
FAST_HANDLERS := $(patsubst %,$(BUILD)/obj/fast/handlers%.o,0 $(HANDLER_PARTS))
FAST_OBJECTS := $(call objects,$(wildcard fast/*.c fast/world/*.c fast/threaded/*.c fast/lanes/*.c))
LIBRARY_OBJECTS += $(FAST_HANDLERS) $(FAST_OBJECTS)

# Loops over rows must become vectors. At -O2, GCC leaves those that need a test for overlap.
VECTOR_FLAGS := -fopenmp-simd -fno-trapping-math \
  $(if $(IS_CLANG),-Wno-pass-failed,-fvect-cost-model=dynamic)

# The lanes' interpreter is built again for each wider vector that the processor may have.
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
WIDER_LANES := $(BUILD)/obj/fast/lanes/vector256.o $(BUILD)/obj/fast/lanes/vector512.o
LIBRARY_OBJECTS += $(WIDER_LANES)
FLAGS_FOR_256 := -march=x86-64-v3
FLAGS_FOR_512 := -march=x86-64-v4 -mprefer-vector-width=512
$(WIDER_LANES): $(BUILD)/obj/fast/lanes/vector%.o: fast/lanes/vector.c $(SETTINGS)
	$(call say,CC) $(CC) $(C_FLAGS) $(VECTOR_FLAGS) $(FLAGS_FOR_$*) -DRUN_LANES=fast_run_lanes_$* \
	  -MMD -MP -c $< -o $@
endif

# Instrumented handlers are slow to compile, so such builds have fewer pins and so fewer handlers.
ifneq ($(findstring -fsanitize,$(CFLAGS)),)
override CPPFLAGS += -DFAST_FEW_PINS
VECTOR_FLAGS += -DFAST_ROLLED_LANES
endif

$(FAST_OBJECTS): C_FLAGS += $(VECTOR_FLAGS)

# A handler must have no stack frame, whatever CFLAGS say.
TAIL_CALL_FLAGS := -O2 -fno-stack-protector
$(call objects,fast/threaded/gates.c fast/threaded/general.c): C_FLAGS += $(TAIL_CALL_FLAGS)

# The generator runs here, so a cross build names a compiler for this machine.
BUILD_CC ?= $(CC)
$(BUILD)/fast/generate: fast/generator/generate.c fast/generator/families.h \
    fast/threaded/signature.h fast/threaded/code.h fast/define/values.h spec/opcodes.h $(SETTINGS)
	$(call say,CC) $(BUILD_CC) -std=gnu23 $(COMMON_FLAGS) $(CPPFLAGS) $< -o $@
$(FAST_HANDLERS:$(BUILD)/obj/%.o=$(BUILD)/%.c): $(BUILD)/fast/handlers%.c: $(BUILD)/fast/generate
	$(call say,GEN) $< $(words $(HANDLER_PARTS)) $* > $@
$(FAST_HANDLERS): $(BUILD)/obj/%.o: $(BUILD)/%.c
	$(call say,CC) $(CC) $(C_FLAGS) $(TAIL_CALL_FLAGS) -g0 -fno-asynchronous-unwind-tables \
	  -fno-tree-vectorize -fno-tree-slp-vectorize -Wno-unused-parameter -MMD -MP -c $< -o $@
