lodge_publish_headers(collection)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
target_sources(lodge PRIVATE ${sources})
