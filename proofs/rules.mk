# See docs/proofs.md. Each C file of ref/ and proofs/ is a unit, proved alone against the contracts
# in the headers, unless proofs/trusted.txt names it.

PROOFS := $(BUILD)/proofs
UNPROVED_FILES := $(shell sed -n 's/^file \([^ ]*\).*/\1/p' proofs/trusted.txt)
PROOF_UNITS := $(filter-out $(UNPROVED_FILES),$(wildcard ref/*.c ref/operations/*.c proofs/*.c))
PROOF_LOGS := $(PROOF_UNITS:%.c=$(PROOFS)/%.log)

.PHONY: prove
prove: $(PROOF_LOGS)
	@proofs/gate.sh proofs/trusted.txt $(PROOF_LOGS)

$(PROOFS)/why3.conf: proofs/provers.sh
	$(call say,WHY3) WHY3CONFIG=$@ why3 config detect > $@.log 2>&1 || { cat $@.log; false; }
	@proofs/provers.sh >> $@

# WP caches timeouts too, so after one run on a busy machine every later run would fail.
FORGET_TIMEOUTS = grep -rlsZE '"(timeout|failed)"' $(PROOFS)/cache | xargs -0 rm -f
$(PROOFS)/%.log: %.c proofs/unit.sh proofs/z3.sh proofs/lean.drv | $(PROOFS)/why3.conf
	$(call say,PROVE) $(CC) -I. -MM -MP -MT $@ -MF $(@:.log=.d) $< && \
	  proofs/unit.sh $< $@ $(PROOFS) || { $(FORGET_TIMEOUTS); false; }

.PHONY: smoke
smoke: $(PROOF_LOGS:.log=.smoke)
	@awk '/\[Passed\] Smoke-test/ { n++ } END { print "Smoke tests passed:", n + 0; exit !n }' $^

$(PROOFS)/%.smoke: $(PROOFS)/%.log proofs/smoke.sh
	$(call say,SMOKE) proofs/smoke.sh $*.c $< $@ $(PROOFS)

# make mutants-proofs MUTANTS=heap    only the lines of the table that match
.PHONY: mutants mutants-proofs
mutants: mutants-proofs
mutants-proofs: prove
	@proofs/mutants.sh proofs/mutants.tsv $(PROOFS) '$(MUTANTS)'

# The trusted primitives against MPFR, on every input of the unary ones, in sixteen parts.
.PHONY: check-all-floats
check-all-floats: $(patsubst %,$(BUILD)/floats/%.ok,0 1 2 3 4 5 6 7 8 9 A B C D E F)
	@echo "All 2^32 inputs agree with MPFR."
$(BUILD)/floats/%.ok: $(BUILD)/floats/float-sweep
	$(call say,SWEEP) $< $* && touch $@
$(BUILD)/floats/float-sweep: $(call objects,tests/float_sweep/main.c tests/float_oracle.c \
  ref/ieee.c ref/values.c ref/change.c ref/execute.c $(wildcard ref/operations/*.c))
	$(call say,LINK) $(CC) $(CFLAGS) $(LDFLAGS) $^ -lmpfr -lm -o $@

-include $(wildcard $(PROOF_LOGS:.log=.d))
