LIBRARY_OBJECTS += $(call objects,$(wildcard ref/*.c ref/operations/*.c))
