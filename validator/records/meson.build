records_sources = files('conversion.c', 'flatten.c', 'reading.c')
