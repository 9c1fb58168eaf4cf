lodge_publish_headers(collection)
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
target_sources(lodge PRIVATE ${sources})
