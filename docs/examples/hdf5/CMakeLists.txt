# The Python tests run it, on the image that convert.py writes.
if(TARGET lodge::image)
  lodge_add_program(example_hdf5 SOURCES collapse.c USES lodge::image
                    DEFINES LODGE_SIMULATE_DEVICE=1)
endif()
