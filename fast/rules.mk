FAST_HANDLERS := $(BUILD)/obj/fast/handlers.o
LIBRARY_OBJECTS += $(call objects,$(wildcard fast/*.c fast/world/*.c fast/threaded/*.c)) \
  $(FAST_HANDLERS)

# Instrumented handlers are slow to compile, so such builds have fewer pins and so fewer handlers.
ifneq ($(findstring -fsanitize,$(CFLAGS)),)
override CPPFLAGS += -DFAST_FEW_PINS
endif

# Without optimization gcc makes no tail calls, and a long slice would overflow the stack.
TAIL_CALL_FLAGS := -O2 -foptimize-sibling-calls -fno-stack-protector
$(call objects,fast/threaded/gates.c): C_FLAGS += $(TAIL_CALL_FLAGS)

$(BUILD)/fast/generate: fast/generator/generate.c fast/generator/families.h \
    fast/threaded/signature.h fast/threaded/code.h fast/define/values.h spec/opcodes.h
	$(call say,CC) $(CC) -std=gnu11 $(COMMON_FLAGS) $(CPPFLAGS) $< -o $@
$(BUILD)/fast/handlers.c: $(BUILD)/fast/generate
	$(call say,GEN) $< > $@
$(FAST_HANDLERS): $(BUILD)/fast/handlers.c
	$(call say,CC) $(CC) $(C_FLAGS) $(TAIL_CALL_FLAGS) -g0 -fno-asynchronous-unwind-tables \
	  -fno-tree-vectorize -fno-tree-slp-vectorize -Wno-unused-parameter -MMD -MP -c $< -o $@
