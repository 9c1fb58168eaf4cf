lodge_add_subdirectories()
