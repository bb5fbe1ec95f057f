LIBRARY_OBJECTS += $(call objects,$(wildcard fast/*.c fast/*/*.c))
