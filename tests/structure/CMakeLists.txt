lodge_add_script_test(headers headers.py)
lodge_add_script_test(layers layers.py)
lodge_add_script_test(manual manual.py)
