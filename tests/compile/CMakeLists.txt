lodge_add_script_test(compile_errors compile_errors.py)
lodge_add_script_test(device_code device_code.py)
lodge_add_script_test(guests guests.py)
