DEMO := examples/sensors.s --agents 4000

.PHONY: demo
demo: $(BUILD)/cyto
	@echo '4,000 noisy sensors measure 20000, and fuse their estimates up a tree of messages.'
	$(BUILD)/cyto run $(DEMO)
	$(BUILD)/cyto diff $(DEMO)
