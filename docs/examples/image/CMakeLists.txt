if(TARGET lodge::image)
  lodge_add_program(image_cache SOURCES cache.c USES lodge::image)
  lodge_add_example_test(image_cache "the last square is 998001" image_cache squares.lodge)
endif()
