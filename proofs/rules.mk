# See docs/proofs.md. Each C file of ref/ and proofs/ is a unit, proved alone against the contracts
# in the headers, unless proofs/trusted.txt names it.

PROOFS := $(BUILD)/proofs
UNPROVED_FILES := $(shell sed -n 's/^file \([^ ]*\).*/\1/p' proofs/trusted.txt)
PROOF_UNITS := $(filter-out $(UNPROVED_FILES),$(wildcard ref/*.c ref/operations/*.c proofs/*.c))
PROOF_LOGS := $(PROOF_UNITS:%.c=$(PROOFS)/%.log)

.PHONY: prove
prove: $(PROOF_LOGS)
	@proofs/gate.sh proofs/trusted.txt $(PROOF_LOGS)

$(PROOFS)/why3.conf:
	$(call say,WHY3) WHY3CONFIG=$@ why3 config detect > $@.log 2>&1 || { cat $@.log; false; }

$(PROOFS)/%.log: %.c proofs/unit.sh | $(PROOFS)/why3.conf
	$(call say,PROVE) $(CC) -I. -MM -MP -MT $@ -MF $(@:.log=.d) $< && \
	  proofs/unit.sh $< $@ $(PROOFS)

.PHONY: smoke
smoke: $(PROOF_LOGS:.log=.smoke)
	@awk '/\[Passed\] Smoke-test/ { n++ } END { print "Smoke tests passed:", n + 0; exit !n }' $^

$(PROOFS)/%.smoke: $(PROOFS)/%.log proofs/smoke.sh
	$(call say,SMOKE) proofs/smoke.sh $*.c $< $@ $(PROOFS)

-include $(wildcard $(PROOF_LOGS:.log=.d))
