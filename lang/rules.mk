LIBRARY_OBJECTS += $(call objects,$(wildcard lang/*.c))
