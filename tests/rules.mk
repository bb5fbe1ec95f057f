# Every tests/*.c goes into one Criterion binary. To run some of it:
#   make check-tests TESTS='assembler/*'
TEST_OBJECTS := $(call objects,$(wildcard tests/*.c))
TEST_LIBS += -lcriterion -ljansson -lmpfr

$(BUILD)/cyto-tests: $(TEST_OBJECTS) $(filter-out %/main.o,$(COMMAND_OBJECTS)) $(CONFORM_OBJECTS) \
  $(LIBRARY_OBJECTS)
	$(call say,LINK) $(CXX) $(CFLAGS) $(LDFLAGS) $^ $(TEST_LIBS) $(LIBRARY_LIBS) -o $@

# The tests run in the root folder, and find the command and the libraries beside their own binary.
.PHONY: check-tests
check: check-tests
check-tests: $(BUILD)/cyto-tests all
	@$(BUILD)/cyto-tests $(if $(TESTS),--filter '$(TESTS)')
