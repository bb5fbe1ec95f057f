DEMO := examples/sensors.s --agents 16000

.PHONY: demo
demo: $(BUILD)/cyto
	@echo '16,000 noisy sensors measure 20000, and fuse their estimates up a tree of messages.'
	$(BUILD)/cyto run $(DEMO)
	$(BUILD)/cyto diff $(DEMO)
