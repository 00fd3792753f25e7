json_sources = files('output.c', 'output_decimal.c', 'parse.c')
