lodge_add_plugin(lookup PKG_CONFIG_LIBS -lm
  SOURCES src/choices.c src/cuckoo.c src/distributions.c src/grid.c src/index.c src/interpolated.c
          src/maps.c src/pools.c src/table.c)
target_link_libraries(lodge_lookup PUBLIC m)
